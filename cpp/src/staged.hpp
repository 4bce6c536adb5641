#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace causent::detail {

/// Calls write(i, read(i)) for each i below `count`, with several reads before their writes. On
/// some machines a load waits for the address of every earlier store, and a plain loop that
/// scatters takes three times as long.
template <class Read, class Write>
inline __attribute__((always_inline)) void staged(std::size_t count, Read read, Write write) {
  constexpr std::size_t kAhead = 8;
  std::size_t i = 0;
  for (; i + kAhead <= count; i += kAhead) {
    decltype(read(i)) items[kAhead];
#pragma GCC unroll 8
    for (std::size_t j = 0; j < kAhead; ++j) items[j] = read(i + j);
#pragma GCC unroll 8
    for (std::size_t j = 0; j < kAhead; ++j) write(i + j, items[j]);
  }
  for (; i < count; ++i) write(i, read(i));
}

/// to[places[i]] = value(i)
template <class T, class Place, class Value>
inline __attribute__((always_inline)) void scatter(std::size_t count, T* to, const Place* places,
                                                   Value value) {
  staged(
      count, [&](std::size_t i) { return std::pair<Place, T>(places[i], value(i)); },
      [&](std::size_t, auto item) { to[item.first] = item.second; });
}

/// A counting sort. Replaces each item's cell by its place, and leaves in `starts`, which must be
/// 0, how many items come before each of `size` cells. `offsets` is room for a number an item.
/// Returns the most in one cell.
inline std::uint32_t place_by_cell(std::uint32_t* cells, std::uint32_t* offsets, std::size_t count,
                                   std::uint32_t* starts, std::size_t size) {
  std::uint32_t most = 0;
  staged(
      count, [&](std::size_t i) { return cells[i]; },
      [&](std::size_t i, std::size_t cell) { offsets[i] = starts[cell + 1]++; });
  for (std::size_t cell = 0; cell < size; ++cell) most = std::max(most, starts[cell]);
  std::uint32_t sum = 0;
#pragma GCC unroll 8
  for (std::size_t cell = 0; cell < size; ++cell) starts[cell] = sum += starts[cell];
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) cells[i] = starts[cells[i]] + offsets[i];
  return most;
}

}  // namespace causent::detail
