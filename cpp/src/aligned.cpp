#include "aligned.hpp"

#include <atomic>
#include <cstdint>
#include <new>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace causent::detail {
namespace {

constexpr std::size_t kLine = 64;  // of the cache; a load across two takes twice as long

#if defined(MADV_HUGEPAGE)
constexpr std::size_t kHugePage = 2 << 20;

/// Maps huge pages: with small ones, a long record spends a fifth of its time on their faults. And
/// unlike the allocator, which keeps each thread's peak, this gives the memory back.
std::shared_ptr<void> mapped(std::size_t bytes) {
  // Blocks that all began a page would compete for the same lines of the cache.
  static std::atomic<std::size_t> count{0};
  const std::size_t offset = count++ % 32 * 33 * kLine, used = offset + bytes;
  std::size_t size = used + kHugePage;
  void* const block =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) throw std::bad_alloc();
  const auto release = [block, size](void*) { munmap(block, size); };
  void* start = block;
  std::align(kHugePage, used, start, size);
  madvise(start, used, MADV_HUGEPAGE);
  return {static_cast<char*>(start) + offset, release};
}
#endif

}  // namespace

std::shared_ptr<void> room_for(std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  if (bytes >= kHugePage) return mapped(bytes);
#endif
  std::size_t size = bytes + kLine;
  char* const block = new char[size];
  void* start = block;
  return {std::align(kLine, bytes, start, size), [block](void*) { delete[] block; }};
}

}  // namespace causent::detail
