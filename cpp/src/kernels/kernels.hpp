// The inner loops. Each is written once, in an .inl file, and compiled for every instruction set.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "formula.hpp"
#include "kernels/tables.hpp"
#include "tree.hpp"

namespace causent::detail {

/// Up to three blocks of adjacent columns, with a Minkowski norm inside each.
struct Space {
  std::array<std::size_t, 3> widths{};
  double p = HUGE_VAL;
};

/// Rows whose times differ by `window` or less are not each other's neighbours.
struct Exclusion {
  const double* times = nullptr;  ///< in the order of the points; null excludes nothing
  double window = 0;
};

// Every other array below is indexed by a query's original row, whatever order the tree gave it.

struct NearestJob {
  const Tree& tree;
  const Points& queries;
  Space space;
  Exclusion exclusion;  ///< only where the queries are the tree's own points
  std::size_t k;
  double* distances;   ///< the k-th distance; all k a query where `rows` is given
  std::int32_t* rows;  ///< optional
  /// Optional: for each block, its largest distance among the points within the k-th distance.
  std::array<double*, 3> reach{};
};

/// Counts the points whose distance in each block is at most that block's radius.
/// counts[0] is for block 0 alone, and counts[b] for blocks 0 and b together.
struct CountJob {
  const Points& queries;
  Space space;
  std::array<const double*, 3> radii;
  std::array<std::int32_t*, 3> counts;  ///< null where not wanted
};

/// Adds to a query's count the arrivals before `place` that are below `to`, less those below
/// `from`.
struct Edge {
  std::uint32_t place, from, to, query;
};

/// KSG for many X against one (Y, Z).
struct BatchJob {
  static constexpr std::size_t kLanes = 8;

  std::size_t n, padded, x_width, y_width, z_width, blocks;
  const double* x;      ///< [block][point][column][lane]
  const double* zy;     ///< [column][point], Z's columns first, padded with infinity
  double p;             ///< 1, 2 or infinity; X takes the maximum norm
  Exclusion exclusion;  ///< times by point
  const Formula& formula;
  /// If given, receives the closed radii as [lane][point], and n_z and n_xz are left at 0.
  double* radii;
};

/// `begin` and `end` count packets of queries in the first three, and points in the others.
struct Kernels {
  const char* name;
  TableKernels tables;
  void (*nearest)(const NearestJob&, std::size_t begin, std::size_t end);
  void (*count)(const CountJob&, const Tree&, std::size_t begin, std::size_t end);
  /// Takes the excluded rows back out of the counts. The queries must be in time order.
  void (*uncount)(const CountJob&, Exclusion, std::size_t begin, std::size_t end);
  /// The edges must be in order of place.
  void (*sweep)(const std::vector<std::uint32_t>& arrivals, const std::vector<Edge>&,
                std::int32_t* counts);
  /// Adds the points' local values to each lane's sum.
  void (*batch)(const BatchJob&, std::size_t begin, std::size_t end, double* sums);
};

/// The kernels for this CPU.
const Kernels& kernels();

}  // namespace causent::detail
