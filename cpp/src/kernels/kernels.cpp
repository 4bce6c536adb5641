// Every header comes before the first target region, so that no function shared with the rest of
// the program is compiled with instructions that the CPU may lack.
#include "kernels/kernels.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <memory>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "causent/execution.hpp"
#include "staged.hpp"

#if defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
#endif

#define CAUSENT_INLINE inline __attribute__((always_inline))
#define CAUSENT_LAMBDA __attribute__((always_inline))

namespace causent::detail {
namespace {

namespace baseline {
constexpr const char* kName = "baseline";
#define CAUSENT_VECTOR_BYTES 16
#include "kernels/all.inl"
#undef CAUSENT_VECTOR_BYTES
}  // namespace baseline

#if defined(__x86_64__)
#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,bmi,fma,popcnt"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,bmi,fma,popcnt")
#endif
namespace avx2 {
constexpr const char* kName = "avx2";
#define CAUSENT_VECTOR_BYTES 32
#include "kernels/all.inl"
#undef CAUSENT_VECTOR_BYTES
}  // namespace avx2
#if defined(__clang__)
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

/// Not __builtin_cpu_supports, which needs a runtime library that clang-cl does not link.
bool has_avx2() {
  unsigned a, b, c, d;
  if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !(c & bit_FMA)) return false;
  __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  const bool system_saves_registers = (a & 6) == 6;
  return system_saves_registers && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2) &&
         (b & bit_BMI);
}
#endif

const Kernels& choose() {
#if defined(__x86_64__)
  const char* forced = std::getenv("CAUSENT_SIMD");
  const bool allowed = forced == nullptr || std::strcmp(forced, "baseline") != 0;
  if (allowed && has_avx2()) return avx2::kKernels;
#endif
  return baseline::kKernels;
}

}  // namespace

const Kernels& kernels() {
  static const Kernels& chosen = choose();
  return chosen;
}

}  // namespace causent::detail

const char* causent::instruction_set() { return detail::kernels().name; }
