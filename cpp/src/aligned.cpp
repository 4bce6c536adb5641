#include "aligned.hpp"

#include <cstdint>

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

}  // namespace causent::detail
