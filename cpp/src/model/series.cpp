#include "model/series.hpp"

#include <cstring>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace causent::detail {

std::shared_ptr<void> room_for(std::size_t bytes) {
  constexpr std::size_t kLine = 64;  // of the cache; a load across two takes twice as long
  std::size_t size = bytes + kLine;
  char* const block = new char[size];
  void* start = block;
#if defined(MADV_HUGEPAGE)
  // As numpy does. With small pages, a long record spends a fifth of its time on their faults.
  constexpr std::uintptr_t kPage = 4096, kLong = 1 << 20;
  const auto first = reinterpret_cast<std::uintptr_t>(start) / kPage * kPage;
  if (bytes >= kLong) madvise(reinterpret_cast<void*>(first), size, MADV_HUGEPAGE);
#endif
  return {std::align(kLine, bytes, start, size), [block](void*) { delete[] block; }};
}

// Their bits are in the same order, and a compiler may compare those side by side.
std::size_t last_largest(const float* numbers, std::size_t count) {
  constexpr std::size_t kBlock = 64;
  return vectorised([=] {
    const auto bits = [=](std::size_t i) {
      std::int32_t all;
      std::memcpy(&all, numbers + i, sizeof all);
      return all;
    };
    std::int32_t most = INT32_MIN;
    std::size_t after = 0;  // the block that has it
    for (std::size_t first = 0; first < count; first += kBlock) {
      const std::size_t end = std::min(first + kBlock, count);
      std::int32_t own = INT32_MIN;
      for (std::size_t i = first; i < end; ++i) own = std::max(own, bits(i));
      after = own >= most ? end : after, most = std::max(most, own);
    }
    while (bits(--after) != most) continue;
    return after;
  });
}

}  // namespace causent::detail
