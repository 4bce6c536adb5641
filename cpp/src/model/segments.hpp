// Segmentations of a series into ever fewer levels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace causent::detail {

using Edges = std::vector<std::int64_t>;  ///< from 0 to the number of rows

/// Cuts too finely, and then merges: a short stretch shows only between two cuts.
class Segments {
 public:
  /// `sums` are the running sums from 0, one more than the rows. A level has `least` rows or more,
  /// and begins where `cuttable`. There are then over `most` cuts, if so many explain anything.
  Segments(std::vector<double> sums, std::vector<bool> cuttable, std::size_t least,
           std::size_t most);

  std::size_t cuts() const { return edges_.size() - 2; }

  /// Merges down to `count` cuts. Returns their edges, and the same with those among the best
  /// `with_spares` that were dropped.
  std::pair<Edges, Edges> merge(std::size_t count, std::size_t with_spares);

 private:
  struct Cut {
    std::int64_t row;
    double gain;  ///< the squares that it explains
  };
  double gain(std::int64_t first, std::int64_t cut, std::int64_t end) const;
  Cut best_cut(std::int64_t first, std::int64_t end) const;
  void keep_strongest(std::size_t count);

  std::vector<double> sums_;
  std::vector<bool> cuttable_;
  std::int64_t least_;
  Edges edges_;
};

}  // namespace causent::detail
