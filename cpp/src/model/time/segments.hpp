// Segmentations of a series into ever fewer levels.
#pragma once

#include "model/series.hpp"

namespace causent::detail {

using Edges = std::vector<std::int64_t>;  ///< from 0 to the number of rows, in the order of time

/// Cuts too finely, and then merges: a short stretch shows only between two cuts.
class Segments {
 public:
  /// A level has `least` rows or more, and all rows of any time that it has. There are over `most`
  /// cuts, if so many explain anything.
  Segments(Series values, Times times, std::size_t least, std::size_t most);

  std::size_t rows() const { return times_.size(); }
  std::size_t cuts() const { return edges_.size() - 2; }
  /// The places where a cut may lie.
  std::size_t choices() const { return sum(same, cuttable_); }

  /// Merges down to `count` cuts. Returns their fit; and their times, with those among the best
  /// `with_spares` that were dropped.
  std::pair<Series, std::vector<std::int64_t>> merge(std::size_t count, std::size_t with_spares);

 private:
  struct Cut {
    std::int64_t row;
    double gain;  ///< the squares that it explains
  };
  double gain(std::int64_t first, std::int64_t cut, std::int64_t end) const;
  Cut best_cut(std::int64_t first, std::int64_t end) const;
  /// The best among the rows from `from` to `to`.
  Cut scanned(std::int64_t first, std::int64_t end, std::int64_t from, std::int64_t to) const;
  void keep_strongest(std::size_t count);

  Times times_;                       ///< in order
  std::vector<std::uint32_t> order_;  ///< of the rows; none, if they are in order
  Shared<double> sums_;               ///< running, from 0
  Series cuttable_;                   ///< 1 or 0
  std::vector<double> strays_;        ///< how far each block's sums lie from their chord
  std::int64_t least_;
  Edges edges_;
};

}  // namespace causent::detail
