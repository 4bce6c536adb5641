#include "causent/coincidence.hpp"

#include <algorithm>
#include <mutex>

#include "kernels/kernels.hpp"
#include "line.hpp"
#include "parallel.hpp"
#include "require.hpp"

namespace causent {
namespace {

using namespace detail;

/// Neighbours are sought within a cell of Z's tree of at most this many rows.
constexpr std::size_t kCell = 2048;

/// Ranks scaled to 1 .. 254. Ties share their middle rank, and NaN is 0.
std::vector<std::uint8_t> byte_ranks(View<double> column) {
  const Line line(column);
  const double scale = 127.0 / static_cast<double>(line.keys.size());
  std::vector<std::uint8_t> ranks(column.rows());
  for (std::size_t first = 0, last = 0; first < line.keys.size(); first = last) {
    while (last < line.keys.size() && line.keys[last] == line.keys[first]) ++last;
    const auto rank = static_cast<std::uint8_t>(1 + static_cast<double>(first + last) * scale);
    for (std::size_t i = first; i < last; ++i) ranks[line.rows[i]] = rank;
  }
  return ranks;
}

/// The half-width in byte ranks of a box that holds `share` of the rows.
std::uint8_t window(double share, std::size_t width) {
  return static_cast<std::uint8_t>(
      254 * (1 - std::sqrt(1 - std::pow(share, 1.0 / static_cast<double>(width)))));
}

struct Piece {
  std::size_t cell_begin, cell_end, begin, end;
};

void cut(const Tree& tree, std::size_t id, std::vector<Piece>& pieces) {
  const Tree::Node& node = tree.nodes[id];
  if (node.right != 0 && node.end - node.begin > kCell) {
    cut(tree, id + 1, pieces);
    cut(tree, node.right, pieces);
    return;
  }
  // With no Z the tree is one leaf, and any rows will do as neighbours.
  const std::size_t size = node.end - node.begin, cells = round_up(size, kCell) / kCell;
  for (std::size_t c = 0; c < cells; ++c) {
    const std::size_t first = node.begin + size * c / cells,
                      last = node.begin + size * (c + 1) / cells;
    for (std::size_t i = first; i < last; i += 512)
      pieces.push_back({first, last, i, std::min(i + 512, last)});
  }
}

}  // namespace

Matrix<double> coincidence_scores(View<double> xs, std::size_t x_width, View<double> y,
                                  View<std::int32_t> surrogates, View<double> z,
                                  const Execution& execution) {
  const std::size_t n = y.rows(), count = surrogates.rows();
  require_rows(n);
  require(x_width > 0 && xs.cols() % x_width == 0, "x_width must divide the columns of xs");
  require(y.cols() > 0, "y needs a column");
  require(surrogates.cols() == n, "each surrogate needs one row number a row");
  require_same_rows(xs, n);
  require_same_rows(z, n);
  require_finite(y);
  require_finite(z);
  require_row_numbers(surrogates, n);

  const Tree tree({z, y}, z.cols(), execution);
  const std::vector<std::int32_t>& order = tree.points.order;
  constexpr std::size_t kLanes = CoincidenceJob::kLanes;
  const std::size_t sources = xs.cols() / x_width, padded = n + kLanes;
  const std::size_t x_lanes = round_up(sources, kLanes), y_lanes = round_up(count, 2 * kLanes);

  std::vector<std::uint8_t> zs(z.cols() * padded), x(n * x_width * x_lanes),
      ys(n * y.cols() * y_lanes);
  for (std::size_t c = 0; c < z.cols(); ++c) {
    for (std::size_t i = 0; i < n; ++i) {
      zs[c * padded + i] =
          static_cast<std::uint8_t>(std::clamp(127.5 + 32 * tree.points.row(i)[c], 0.0, 254.0));
    }
  }
  for (std::size_t c = 0; c < xs.cols(); ++c) {
    if (execution.poll) execution.poll();
    const std::vector<std::uint8_t> ranks = byte_ranks(xs.columns(c));
    std::uint8_t* out = &x[c % x_width * x_lanes + c / x_width];
    for (std::size_t i = 0; i < n; ++i) out[i * x_width * x_lanes] = ranks[order[i]];
  }
  std::vector<std::size_t> places(n);
  for (std::size_t i = 0; i < n; ++i) places[order[i]] = i;
  for (std::size_t c = 0; c < y.cols(); ++c) {
    const std::vector<std::uint8_t> ranks = byte_ranks(y.columns(c));
    // Surrogate by surrogate, in the rows' own order, the table is read as it lies.
    parallel_for(n, 4096, execution, [&](std::size_t begin, std::size_t end, const Execution&) {
      for (std::size_t first = begin; first < end; first += 64) {
        for (std::size_t s = 0; s < count; ++s) {
          for (std::size_t row = first; row < std::min(first + 64, end); ++row) {
            ys[(places[row] * y.cols() + c) * y_lanes + s] = ranks[surrogates(s, row)];
          }
        }
      }
    });
  }

  // As KSG's radii would, the neighbourhood gives each of Z's dimensions its share of a box that
  // holds 24 rows in the joint space.
  const double dims = static_cast<double>(z.cols());
  const double fair = 24 * std::pow(static_cast<double>(n) / 24, 2 / (dims + 2));
  const std::size_t neighbours =
      std::min(static_cast<std::size_t>(fair), CoincidenceJob::kMostNeighbours);
  const CoincidenceJob job{padded,
                           z.cols(),
                           neighbours,
                           x_width,
                           x_lanes,
                           sources,
                           y.cols(),
                           y_lanes,
                           zs.data(),
                           x.data(),
                           ys.data(),
                           {window(0.35, x_width), window(0.07, x_width)},
                           window(0.35, y.cols())};

  std::vector<Piece> pieces;
  cut(tree, 0, pieces);
  Matrix<double> scores(2 * sources, count);
  std::mutex mutex;
  parallel_for(pieces.size(), 1, execution, [&](std::size_t index, std::size_t, const Execution&) {
    const Piece& piece = pieces[index];
    Matrix<std::int32_t> sums(scores.rows, y_lanes);
    kernels().coincide(job, piece.cell_begin, piece.cell_end, piece.begin, piece.end,
                       sums.values.data());
    // Whole numbers add up exactly, in any order.
    const std::lock_guard<std::mutex> lock(mutex);
    for (std::size_t r = 0; r < scores.rows; ++r) {
      for (std::size_t s = 0; s < count; ++s) scores(r, s) += sums(r, s);
    }
  });
  return scores;
}

}  // namespace causent
