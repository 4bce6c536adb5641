#include "tree.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "parallel.hpp"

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

/// A row's number below a key that orders as its coordinate does. No two are equal, and moving one
/// is cheap. The key is rounded, which can only make boxes overlap a little.
using Item = std::uint64_t;

std::uint32_t row_of(Item item) { return static_cast<std::uint32_t>(item); }

Item keyed(Item item, double coordinate) {
  const auto rounded = static_cast<float>(std::clamp(coordinate, -1e38, 1e38));
  std::uint32_t bits;
  std::memcpy(&bits, &rounded, sizeof bits);
  return Item{bits ^ ((0 - (bits >> 31)) | 0x80000000)} << 32 | row_of(item);
}

/// Quickselect on Lomuto's partition, without a branch: std::nth_element mispredicts so many that
/// it would take most of the time of a low-dimensional estimate.
void select(Item* first, Item* nth, Item* last) {
  for (int round = 0; first < nth && nth < last; ++round) {
    if (round == 64) return std::nth_element(first, nth, last);
    const Item a = *first, b = first[(last - first) / 2], c = last[-1];
    const Item pivot =
        last - first == 2 ? std::max(a, c) : std::max(std::min(a, b), std::min(std::max(a, b), c));
    Item* boundary = first;
    for (Item* item = first; item != last; ++item) {
      const Item moved = *item;
      *item = *boundary;
      *boundary = moved;
      boundary += moved < pivot;
    }
    (nth < boundary ? last : first) = boundary;
  }
}

/// Halves the items along the axis on which a sample of them is widest, and returns that axis.
std::uint32_t halve(const Tree& tree, Item* first, Item* middle, Item* last) {
  const std::size_t n = last - first, step = std::max<std::size_t>(1, n / 16),
                    width = tree.points.width;
  const double* values = tree.points.values.data();
  std::uint32_t best = 0;
  double widest = -1;
  for (std::uint32_t axis = 0; tree.dims > 1 && axis < tree.dims; ++axis) {
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (std::size_t i = 0; i < n; i += step) {
      low = std::min(low, values[row_of(first[i]) * width + axis]);
      high = std::max(high, values[row_of(first[i]) * width + axis]);
    }
    best = high - low > widest ? axis : best;
    widest = std::max(widest, high - low);
  }
  // Keys are taken from a point among the items, so that they resolve even jittered ties.
  const double origin = values[row_of(*middle) * width + best];
  for (Item* item = first; item != last; ++item)
    *item = keyed(*item, values[row_of(*item) * width + best] - origin);
  select(first, middle, last);
  return best;
}

/// Adds the nodes, whose shape depends only on the number of points. A leaf holds two packets.
void lay_out(std::vector<Tree::Node>& nodes, std::uint32_t begin, std::uint32_t end) {
  const std::size_t id = nodes.size();
  nodes.push_back({begin, end, 0, 0, 0});
  if (end - begin <= 2 * kPacket) return;
  const auto middle = static_cast<std::uint32_t>(begin + round_up((end - begin) / 2, kPacket));
  lay_out(nodes, begin, middle);
  nodes[id].right = static_cast<std::uint32_t>(nodes.size());
  lay_out(nodes, middle, end);
}

void arrange(Tree& tree, Item* items, std::size_t id, const Execution& execution) {
  Tree::Node& node = tree.nodes[id];
  if (node.end - node.begin <= kPacket) return;
  // A leaf is halved too, so that a packet's queries lie close together.
  const std::size_t middle = node.right ? tree.nodes[node.right].begin : node.begin + kPacket;
  node.axis = halve(tree, items + node.begin, items + middle, items + node.end);
  if (node.right == 0) return;
  if (node.end - node.begin < 4096) {
    arrange(tree, items, id + 1, execution);
    arrange(tree, items, node.right, execution);
    return;
  }
  parallel_for(2, 1, execution, [&](std::size_t side, std::size_t, const Execution& nested) {
    arrange(tree, items, side ? node.right : id + 1, {execution.workers / 2, nested.poll});
  });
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

Tree::Tree(std::initializer_list<View<double>> tables, std::size_t n_dims,
           const Execution& execution)
    : dims(n_dims), points(tables) {
  const std::size_t n = points.size();
  if (dims == 0) {
    nodes.push_back({0, static_cast<std::uint32_t>(n), 0, 0, 0});
    return;
  }
  std::vector<Item> items(points.order.begin(), points.order.end());
  nodes.reserve(n / 4 + 1);
  lay_out(nodes, 0, static_cast<std::uint32_t>(n));
  arrange(*this, items.data(), 0, execution);
  for (std::size_t i = 0; i < n; ++i) points.order[i] = static_cast<std::int32_t>(row_of(items[i]));
  points = Points({View<double>(points.values.data(), n, points.width)}, std::move(points.order));
  fit_boxes(*this);
}

}  // namespace causent::detail
