#include "tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "order.hpp"

namespace causent::detail {
namespace {

std::vector<std::int32_t> in_order(std::size_t n) {
  std::vector<std::int32_t> order(n);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

std::size_t rows_of(std::initializer_list<View<double>> tables) {
  for (const auto& table : tables) {
    if (table.cols() > 0) return table.rows();
  }
  return 0;
}

/// The axis along which a sample of the items is widest.
std::uint32_t widest_axis(const Points& points, std::size_t dims, const Keyed* items,
                          std::size_t n) {
  const std::size_t step = std::max<std::size_t>(1, n / 16);
  std::uint32_t best = 0;
  double widest = -1;
  for (std::uint32_t axis = 0; dims > 1 && axis < dims; ++axis) {
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (std::size_t i = 0; i < n; i += step) {
      low = std::min(low, points.row(items[i].row)[axis]);
      high = std::max(high, points.row(items[i].row)[axis]);
    }
    best = high - low > widest ? axis : best;
    widest = std::max(widest, high - low);
  }
  return best;
}

/// Halves a range down to single packets, so that a packet's queries lie close together, but
/// records nodes only down to leaves of two packets.
void split(Tree& tree, Keyed* items, std::uint32_t begin, std::uint32_t end, bool recorded) {
  const std::size_t node = tree.nodes.size(), n = end - begin;
  if (recorded) tree.nodes.push_back({begin, end, 0, 0, 0});
  if (n <= kPacket || tree.dims == 0) return;

  const std::uint32_t axis = widest_axis(tree.points, tree.dims, items + begin, n);
  for (std::size_t i = begin; i < end; ++i) items[i].key = tree.points.row(items[i].row)[axis];
  const auto middle = static_cast<std::uint32_t>(begin + round_up(n / 2, kPacket));
  select(items + begin, items + middle, items + end);

  const bool inner = recorded && n > 2 * kPacket;
  split(tree, items, begin, middle, inner);
  if (inner) {
    tree.nodes[node].right = static_cast<std::uint32_t>(tree.nodes.size());
    tree.nodes[node].axis = axis;
  }
  split(tree, items, middle, end, inner);
}

void fit_boxes(Tree& tree) {
  const std::size_t dims = tree.dims;
  tree.boxes.resize(tree.nodes.size() * 2 * dims);
  for (std::size_t id = tree.nodes.size(); id-- > 0;) {
    Tree::Node& node = tree.nodes[id];
    for (std::size_t c = 0; c < dims; ++c) {
      double low = HUGE_VAL, high = -HUGE_VAL;
      if (node.right != 0) {
        low = std::min(tree.box(id + 1)[c], tree.box(node.right)[c]);
        high = std::max(tree.box(id + 1)[dims + c], tree.box(node.right)[dims + c]);
      } else {
        for (std::size_t i = node.begin; i < node.end; ++i) {
          low = std::min(low, tree.points.row(i)[c]);
          high = std::max(high, tree.points.row(i)[c]);
        }
      }
      tree.boxes[id * 2 * dims + c] = low;
      tree.boxes[id * 2 * dims + dims + c] = high;
    }
    if (node.right != 0) node.split = tree.box(node.right)[node.axis];
  }
}

}  // namespace

Points::Points(std::initializer_list<View<double>> tables, std::vector<std::int32_t> row_order)
    : order(std::move(row_order)) {
  for (const auto& table : tables) width += table.cols();
  values.assign(packets() * kPacket * width, HUGE_VAL);
  double* out = values.data();
  for (const std::int32_t i : order) {
    for (const auto& table : tables) {
      for (std::size_t c = 0; c < table.cols(); ++c) *out++ = table(i, c);
    }
  }
}

Points::Points(std::initializer_list<View<double>> tables)
    : Points(tables, in_order(rows_of(tables))) {}

Tree::Tree(std::initializer_list<View<double>> tables, std::size_t n_dims)
    : dims(n_dims), points(tables) {
  const std::size_t n = points.size();
  std::vector<Keyed> items(n);
  for (std::size_t i = 0; i < n; ++i) items[i].row = points.order[i];
  nodes.reserve(n / 4 + 1);
  split(*this, items.data(), 0, static_cast<std::uint32_t>(n), true);
  for (std::size_t i = 0; i < n; ++i) points.order[i] = items[i].row;
  points = Points({View<double>(points.values.data(), n, points.width)}, std::move(points.order));
  fit_boxes(*this);
}

}  // namespace causent::detail
