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
  Segments(const Series& values, Times times, std::size_t least, std::size_t most);

  std::size_t rows() const { return order_.size(); }
  std::size_t cuts() const { return edges_.size() - 2; }
  /// The places where a cut may lie.
  std::size_t choices() const { return std::count(cuttable_.begin(), cuttable_.end(), 1); }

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
  void keep_strongest(std::size_t count);

  Times times_;
  std::vector<std::uint32_t> order_;  ///< of the rows
  std::vector<double> sums_;          ///< running, from 0
  std::vector<float> cuttable_;       ///< 1 or 0
  bool in_order_;
  std::int64_t least_;
  Edges edges_;
};

}  // namespace causent::detail
