// Range counts in one and two dimensions, where ranks beat a tree.
#pragma once

#include <cstdint>
#include <vector>

#include "causent/execution.hpp"
#include "causent/view.hpp"

namespace causent::detail {

/// The ranks from `low` up to, but without, `high`.
struct Span {
  std::uint32_t low, high;
  std::int32_t size() const { return static_cast<std::int32_t>(high - low); }
};

/// One column in ascending order. NaNs are left out.
struct Line {
  explicit Line(View<double> column);

  /// For each rank, the ranks at most radii[its row] away.
  std::vector<Span> within(const double* radii, const Execution& execution = {}) const;

  std::vector<double> keys;
  std::vector<std::int32_t> rows;
};

/// Sets counts[row] to the number of points within the row's span on both lines.
void count_in_plane(const Line& a, const std::vector<Span>& a_spans, const Line& b,
                    const std::vector<Span>& b_spans, std::int32_t* counts);

}  // namespace causent::detail
