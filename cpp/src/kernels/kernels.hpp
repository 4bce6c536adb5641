// The inner loops. Each is written once, in an .inl file, and compiled for every instruction set.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "aligned.hpp"
#include "formula.hpp"
#include "kernels/tables.hpp"
#include "line.hpp"
#include "tree.hpp"

namespace causent::detail {

struct Moments {
  double mean = 0, deviation = 0, range = 0;
};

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

/// Counts the points within each point's spans on two lines, a and b.
struct PlaneJob {
  std::size_t n;
  const std::uint32_t* rank_on_b;  ///< by rank on a
  const Span *a_spans, *b_spans;   ///< each by rank on its own line
  std::int32_t* counts;            ///< by rank on a; 0 beforehand
};

/// KSG for many X against one (Y, Z).
struct BatchJob {
  static constexpr std::size_t kLanes = 8;
  /// So many lanes lie side by side: the widest vector's, so that it uses all that it fetches.
  static constexpr std::size_t kRow = 4;
  /// Adjacent points share a bounding box in runs of this many. `padded` is a multiple of it.
  static constexpr std::size_t kRun = 16;
  /// A point lists its neighbours in (Y, Z) as far as so many of the landmarks.
  static constexpr std::size_t kListed = 8;

  /// [column][row] for Z, Y and the time, padded with infinity to whole runs.
  struct Table {
    const double* values;
    std::size_t padded;
  };

  std::size_t n, padded, x_width, y_width, z_width, lanes;
  const double* x_by_lane;  ///< [lane][column][point], padded with 0
  const double* x;          ///< [lane / kRow][point][column][lane % kRow]
  Table zy;
  Table landmarks;  ///< an even sample of the points
  Table low, high;  ///< the corners of each run's box
  double p;         ///< 1, 2 or infinity; X takes the maximum norm
  double window;    ///< Theiler's
  const Formula& formula;
  /// If given, receives the closed radii as [lane][point], and n_z and n_xz are left at 0.
  double* radii;
};

struct ByteColumn {
  const std::uint8_t* values;
  std::uint16_t alphabet;
};

/// Copies integers to bytes, and returns whether all of them fit.
template <class T>
using Narrow = bool (*)(const T* from, std::size_t count, std::uint8_t* to);

/// `begin` and `end` count packets of queries in the first three, and ranks or points in the
/// others.
struct Kernels {
  const char* name;
  TableKernels tables;
  void (*nearest)(const NearestJob&, std::size_t begin, std::size_t end);
  void (*count)(const CountJob&, const Tree&, std::size_t begin, std::size_t end);
  /// Takes the excluded rows back out of the counts. The queries must be in time order.
  void (*uncount)(const CountJob&, Exclusion, std::size_t begin, std::size_t end);
  std::pair<double, double> (*extent)(View<double>);
  Moments (*moments)(View<double>);
  /// Sorts into a line keys that are at most `reach` places out of order, and have Line::kPadding
  /// infinities on either side.
  void (*settle)(const double* keys, const std::int32_t* rows, std::size_t reach, Line&);
  void (*within)(const Line&, const double* radii, std::size_t begin, std::size_t end, Span*);
  void (*count_in_rectangles)(const PlaneJob&);
  /// Adds the points' local values to each lane's sum.
  void (*batch)(const BatchJob&, std::size_t begin, std::size_t end, double* sums);
  /// The rows in each of the columns' `cells` joint states, the last column's symbol varying
  /// fastest.
  std::vector<std::uint32_t> (*tally)(const std::vector<ByteColumn>&, std::size_t rows,
                                      std::size_t cells);
  std::uint8_t (*largest_byte)(const std::uint8_t*, std::size_t count);
  std::pair<Narrow<std::int32_t>, Narrow<std::int64_t>> narrow;
};

/// The kernels for this CPU.
const Kernels& kernels();

}  // namespace causent::detail
