#pragma once

#include <cstdint>
#include <vector>

#include "causent/view.hpp"

namespace causent::detail {

/// The joint state of some columns of symbols, as one number a row, below `size`.
///
/// While the table of all combinations is small, a state is its place in that table. Past that,
/// the states that occur are numbered through a hash table. So `size` stays linear in the rows,
/// and a pair of states always fits in 64 bits.
struct States {
  /// With no columns, all `rows` share one state.
  States(View<std::int32_t> symbols, std::size_t rows);
  States(const States& a, const States& b);

  /// How many rows are in each state.
  std::vector<std::uint32_t> counts() const;

  std::vector<std::uint32_t> ids;
  std::size_t size = 1;

 private:
  /// Takes in one more column, whose row i holds symbol(i), below `alphabet`.
  template <class Symbol>
  void extend(std::uint64_t alphabet, Symbol symbol);
};

}  // namespace causent::detail
