#pragma once

#include <cstddef>
#include <functional>

namespace causent {

/// How a call runs. Results never depend on it.
struct Execution {
  /// The most threads to use, the caller's among them. All are joined before the call returns.
  std::size_t workers = 1;
  /// Called often, on the caller's thread alone. Throw from it to cancel: the call stops its
  /// threads and passes the exception on.
  std::function<void()> poll;
};

/// The vector instructions in use: "avx2" where the CPU has them, else "baseline" (SSE2, NEON).
/// The environment variable CAUSENT_SIMD=baseline forces the latter.
const char* instruction_set();

}  // namespace causent
