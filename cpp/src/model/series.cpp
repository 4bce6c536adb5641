#include "model/series.hpp"

#include <cstring>

namespace causent::detail {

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
