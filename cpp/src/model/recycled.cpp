#include "model/recycled.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <new>
#include <vector>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "aligned.hpp"

namespace causent::detail {
namespace {

using Room = std::shared_ptr<void>;

#if defined(MADV_HUGEPAGE)
constexpr std::size_t kHugePage = 2 << 20;

/// Maps whole huge pages. Unlike the allocator, which keeps each thread's peak, this gives them
/// back.
Room mapped(std::size_t bytes) {
  // Blocks that all began a page would compete for the same lines of the cache.
  static std::atomic<std::size_t> count{0};
  const std::size_t offset = count++ % 32 * 33 * 64, used = offset + bytes;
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

Room fresh(std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  if (bytes >= kHugePage) return mapped(bytes);
#endif
  return room_for(bytes);
}

/// A block's size keeps its four leading bits, so a series at any lag mostly gets the same.
struct Size {
  explicit Size(std::size_t least) {
    least = std::max<std::size_t>(least, 256);
    const std::size_t shift = 60 - __builtin_clzll(least);
    bytes = ((least >> shift) + 1) << shift, kind = 8 * shift + (least >> shift) % 8;
  }

  std::size_t bytes, kind;
};

class Spares {
 public:
  Room take(Size size) {
    std::vector<Room>& some = rooms_[size.kind];
    if (some.empty()) return fresh(size.bytes);
    Room room = std::move(some.back());
    some.pop_back();
    bytes_ -= size.bytes;
    return room;
  }

  void give(Size size, Room room) {
    std::vector<Room>& some = rooms_[size.kind];
    if ((some.size() + 1) * size.bytes > kMostBytes) return;
    try {
      some.push_back(std::move(room));
    } catch (const std::bad_alloc&) {  // a destructor calls this
      return;
    }
    if ((bytes_ += size.bytes) <= 2 * kMostBytes) return;
    for (std::vector<Room>& others : rooms_) {
      if (&others != &some) others.clear();
    }
    bytes_ = some.size() * size.bytes;
  }

 private:
  static constexpr std::size_t kMostBytes = 24 << 20;  // of one size, and twice that of all

  std::array<std::vector<Room>, 8 * 61> rooms_;
  std::size_t bytes_ = 0;
};

thread_local Spares given_up;

struct Loan {
  explicit Loan(std::size_t least) : size(least), room(given_up.take(size)) {}
  Loan(const Loan&) = delete;
  ~Loan() { given_up.give(size, std::move(room)); }

  Size size;
  Room room;
};

}  // namespace

std::shared_ptr<void> recycled_room(std::size_t bytes) {
  const auto loan = std::make_shared<Loan>(bytes);
  return {loan, loan->room.get()};
}

}  // namespace causent::detail
