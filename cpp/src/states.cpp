#include "states.hpp"

#include <algorithm>

#include "require.hpp"

namespace causent::detail {

template <class Symbol>
void States::extend(std::uint64_t alphabet, Symbol symbol) {
  const std::size_t n = ids.size();
  if (size * alphabet <= std::min<std::uint64_t>(4 * n + 256, std::uint64_t{1} << 31)) {
    const auto radix = static_cast<std::uint32_t>(alphabet);
    for (std::size_t i = 0; i < n; ++i) ids[i] = ids[i] * radix + symbol(i);
    size *= alphabet;
    return;
  }
  int bits = 1;
  while (std::size_t{1} << bits < 2 * n) ++bits;
  std::vector<std::uint32_t> slots(std::size_t{1} << bits);  // a state plus one; 0 if free
  std::vector<std::uint64_t> keys;
  for (std::size_t i = 0; i < n; ++i) {
    const std::uint64_t key = ids[i] * alphabet + symbol(i);
    std::size_t slot = key * 0x9e3779b97f4a7c15 >> (64 - bits);
    while (slots[slot] != 0 && keys[slots[slot] - 1] != key) slot = (slot + 1) & (slots.size() - 1);
    if (slots[slot] == 0) {
      keys.push_back(key);
      slots[slot] = static_cast<std::uint32_t>(keys.size());
    }
    ids[i] = slots[slot] - 1;
  }
  size = keys.size();
}

States::States(View<std::int32_t> symbols, std::size_t rows) {
  require_rows(rows);
  require_same_rows(symbols, rows);
  ids.resize(rows);
  for (std::size_t c = 0; c < symbols.cols(); ++c) {
    std::int32_t low = symbols(0, c), high = low;
    for (std::size_t i = 0; i < rows; ++i) {
      low = std::min(low, symbols(i, c));
      high = std::max(high, symbols(i, c));
    }
    extend(static_cast<std::uint64_t>(std::int64_t{high} - low) + 1, [=](std::size_t i) {
      return static_cast<std::uint32_t>(symbols(i, c)) - static_cast<std::uint32_t>(low);
    });
  }
}

States::States(const States& a, const States& b) : States(a) {
  extend(b.size, [other = b.ids.data()](std::size_t i) { return other[i]; });
}

std::vector<std::uint32_t> States::counts() const {
  std::vector<std::uint32_t> table(size);
  for (const std::uint32_t id : ids) ++table[id];
  return table;
}

}  // namespace causent::detail
