#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "causent/execution.hpp"
#include "causent/view.hpp"

namespace causent::detail {

/// Queries walk a tree this many at a time, one a vector lane. Nodes start at multiples of it.
constexpr std::size_t kPacket = 8;

constexpr std::size_t round_up(std::size_t n, std::size_t step) {
  return (n + step - 1) / step * step;
}

/// Points stored row after row, padded with infinite points to whole packets.
struct Points {
  /// The columns of `tables` side by side; row i is their row `order[i]`.
  Points(std::initializer_list<View<double>> tables, std::vector<std::int32_t> order);
  /// The same, with the rows in their own order.
  explicit Points(std::initializer_list<View<double>> tables);

  std::size_t size() const { return order.size(); }
  std::size_t packets() const { return round_up(size(), kPacket) / kPacket; }
  const double* row(std::size_t i) const { return &values[i * width]; }

  std::vector<std::int32_t> order;
  std::size_t width = 0;
  std::vector<double> values;
};

/// A balanced KD-tree on the first `dims` columns of some points; other columns ride along.
struct Tree {
  struct Node {
    std::uint32_t begin, end;
    std::uint32_t right;  ///< 0 in a leaf; the left child is the next node
    std::uint32_t axis;
    double split;
  };

  Tree(std::initializer_list<View<double>> tables, std::size_t n_dims,
       const Execution& execution = {});

  /// The lower corner of a node's bounding box; the upper corner follows it.
  const double* box(std::size_t node) const { return &boxes[node * 2 * dims]; }

  std::size_t dims;
  Points points;
  std::vector<Node> nodes;
  std::vector<double> boxes;
};

}  // namespace causent::detail
