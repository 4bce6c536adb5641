// Least squares, on orthonormal axes and on levels for groups of rows.
#pragma once

#include <cstdint>

#include "model/table.hpp"

namespace causent::detail {

/// The blends of some series that are orthonormal. A series that keeps no more than `least` of
/// energy gets none. With `in_order`, axis i is a series less those before it; otherwise the
/// largest comes next, which is steadier.
class Whitening {
 public:
  Whitening(Table<const double> table, double least, bool in_order);

  /// The series behind each axis.
  const std::vector<std::size_t>& kept() const { return kept_; }
  /// Each axis may take the place of its series.
  void write(const Starts<double>& axes) const;

 private:
  std::size_t length_;
  std::vector<std::size_t> kept_;
  Starts<const double> series_;  ///< the kept ones
  std::vector<double> slopes_;   ///< a lower triangle
};

/// Writes what the orthonormal `axes` leave of the table, which may be `out`.
void take_out(Table<const double> axes, Table<const double> table, Table<double> out);

/// Writes axes for what `axes` leave of the table at the top of `out`, and returns their number.
std::size_t further_axes(Table<const double> axes, Table<const double> table, double least,
                         Table<double> out);

/// Each row of `groups` gives every time a level, on which it has the weight in `weights`.
struct Levels {
  Table<const std::int32_t> groups;
  Table<const double> weights;

  /// Adds to out[i][level] the weighted sum of series i over that level's times.
  void add_sums(Table<const double> table, Table<double> out) const;
  void take_out(Table<const double> slopes, Table<const double> table, Table<double> out) const;
  /// Calls use(level, first, size) for each run of times that have one level of a set.
  template <class Use>
  void for_runs(std::size_t set, Use use) const;
};

}  // namespace causent::detail
