// A target given its conditions: its time terms, its own past, and curves in its parents.
#pragma once

#include "model/projection.hpp"
#include "model/source.hpp"

namespace causent::detail {

/// What time tells of a target.
struct Timing {
  Projection projection;  ///< of its terms, and of any levels for the conditions
  std::size_t levels;     ///< so many of those sets are of time, and come first
  double own;             ///< the share of the rows' freedom that went into making the terms
  Sheet spreads;          ///< the size of its noise
};

/// Least squares of `target` on `straight` terms and, unless `linear`, on curves in the `curved`.
class Fit {
 public:
  Fit(Rows rows, Timing timing, const Terms& target, Terms curved, const Terms& straight,
      bool linear);

  bool is_timed() const { return timing.levels + timing.projection.size() > 0; }

  const Rows rows;
  const Timing timing;
  const Terms curved;
  const bool linear;
  Projection projection;
  Sheet values, residuals;  ///< of the responses
  /// Among those: each target column's first; the ones of a mean; and the firsts of many values.
  std::vector<std::size_t> firsts, means, continuous;
  double freedom;
  std::vector<double> variances;
  std::vector<double> floors;  ///< for the curves' own error, where there is no noise

 private:
  void add_responses(const Terms& target);
  void add(Sheet table);
  Sheet curves(std::ptrdiff_t budget) const;
  void add_surfaces(std::ptrdiff_t budget);
  void add_jumps(std::size_t most);
};

}  // namespace causent::detail
