#include "causent/kd_tree.hpp"

#include "queries.hpp"
#include "require.hpp"

namespace causent {
namespace {

using namespace detail;

Tree checked_tree(View<double> points) {
  require_rows(points.rows());
  require(points.cols() > 0, "the points have no columns");
  require_finite(points);
  return Tree({points}, points.cols());
}

/// The queries in an order that keeps each packet close together.
Points arrange(const Tree& tree, View<double> queries) {
  require(queries.cols() == tree.dims, "the queries and the points differ in their columns");
  return checked_tree(queries).points;
}

}  // namespace

KdTree::KdTree(View<double> points) : tree_(std::make_shared<Tree>(checked_tree(points))) {}

Neighbours KdTree::nearest(View<double> queries, std::size_t k, const Execution& execution) const {
  require(k >= 1 && k <= tree_->points.size(), "k must be from 1 to the number of points");
  const Points arranged = arrange(*tree_, queries);
  Neighbours found{{queries.rows(), k}, {queries.rows(), k}};
  find_nearest({*tree_, arranged, {{tree_->dims}}, {}, k, &found.distances(0), &found.rows(0)},
               execution);
  return found;
}

std::vector<std::int32_t> KdTree::count_within(View<double> queries, View<double> radii,
                                               const Execution& execution) const {
  require(radii.cols() == 1 && radii.rows() == queries.rows(), "give one radius a query");
  const Points arranged = arrange(*tree_, queries), radius({radii});
  for (const double r : radius.values) require(r >= 0, "a radius is negative or NaN");
  std::vector<std::int32_t> counts(queries.rows());
  count_in_range({arranged, {{tree_->dims}}, {radius.values.data()}, {counts.data()}}, *tree_,
                 execution);
  return counts;
}

}  // namespace causent
