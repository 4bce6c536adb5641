// Range counts in one and two dimensions, where ranks beat a tree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "causent/execution.hpp"
#include "causent/view.hpp"

namespace causent::detail {

/// The ranks from `low` up to, but without, `high`.
struct Span {
  std::uint32_t low = 0, high = 0;
  std::int32_t size() const { return static_cast<std::int32_t>(high - low); }
};

/// A column's least and greatest values. NaNs are passed over.
std::pair<double, double> extent(View<double> column);

/// Cells of equal width over some keys. A key's cell is (key - low) * scale, rounded down.
struct Cells {
  double low = 0, scale = 0;
  /// How many keys come before each cell, and before two more past the last.
  std::vector<std::uint32_t> starts;
};

/// One column in ascending order. NaNs are left out.
struct Line {
  /// So many infinite keys follow the last, for vectors that reach past it.
  static constexpr std::size_t kPadding = 32;
  /// The most ranks that the kernel `within` takes at once.
  static constexpr std::size_t kPiece = 512;

  explicit Line(View<double> column);

  /// For each rank, the ranks at most radii[its row] away.
  std::vector<Span> within(const double* radii, const Execution& execution = {}) const;

  std::vector<double> keys;
  std::vector<std::int32_t> rows;
  Cells cells;
};

/// For each rank on a, the number of points within that point's spans on both lines.
std::vector<std::int32_t> count_in_plane(const Line& a, const std::vector<Span>& a_spans,
                                         const Line& b, const std::vector<Span>& b_spans);

}  // namespace causent::detail
