#include "model/recycled.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "aligned.hpp"

namespace causent::detail {
namespace {

using Room = std::shared_ptr<void>;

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
    if (some.empty()) return room_for(size.bytes);
    Room room = std::move(some.back());
    some.pop_back();
    bytes_ -= size.bytes;
    return room;
  }

  void give(Size size, Room room) {
    std::vector<Room>& some = rooms_[size.kind];
    if ((some.size() + 1) * size.bytes > kMostBytes) return;
    some.push_back(std::move(room));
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

thread_local Spares spares;

struct Loan {
  explicit Loan(std::size_t least) : size(least), room(spares.take(size)) {}
  Loan(const Loan&) = delete;
  ~Loan() { spares.give(size, std::move(room)); }

  Size size;
  Room room;
};

}  // namespace

std::shared_ptr<void> recycled_room(std::size_t bytes) {
  const auto loan = std::make_shared<Loan>(bytes);
  return {loan, loan->room.get()};
}

}  // namespace causent::detail
