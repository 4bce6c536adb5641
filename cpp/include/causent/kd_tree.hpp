#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "causent/execution.hpp"
#include "causent/view.hpp"

namespace causent {

namespace detail {
struct Tree;
}

/// One row a query, nearest first.
struct Neighbours {
  Matrix<double> distances;
  Matrix<std::int32_t> rows;
};

/// A KD-tree under the maximum norm. It keeps a copy of the points, and is safe to share between
/// threads. A query that is one of the points finds itself.
class KdTree {
 public:
  explicit KdTree(View<double> points);
  // Copies share the tree. Declaring them leaves no move, and so no emptied object to misuse.
  KdTree(const KdTree&) = default;
  KdTree& operator=(const KdTree&) = default;

  /// The k points nearest to each query.
  Neighbours nearest(View<double> queries, std::size_t k, const Execution& execution = {}) const;
  /// How many points lie at most radii(i) from query i.
  std::vector<std::int32_t> count_within(View<double> queries, View<double> radii,
                                         const Execution& execution = {}) const;

 private:
  std::shared_ptr<const detail::Tree> tree_;
};

}  // namespace causent
