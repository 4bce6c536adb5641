#include <algorithm>

#include "causent/ksg.hpp"
#include "parallel.hpp"
#include "prepare.hpp"
#include "require.hpp"

namespace causent {
namespace {

using namespace detail;

/// The batch kernel measures every pair of rows once, which must be shared among enough X.
/// With no Z, every row would be on every list.
bool lanes_are_cheaper(std::size_t count, std::size_t x_width, View<double> y, View<double> z,
                       const KsgOptions& options) {
  const bool max_norm =
      std::isinf(options.minkowski_p) || std::max({x_width, y.cols(), z.cols()}) == 1;
  const std::size_t dims = z.cols() + y.cols() + x_width - 2;
  return options.algorithm == KsgAlgorithm::kOne && max_norm && z.cols() > 0 && count >= 8 &&
         y.rows() <= std::min<std::size_t>(count, 64) * 100 * dims * dims;
}

template <class T>
std::vector<double> on_lanes(View<double> xs, std::size_t x_width, View<double> y, View<double> z,
                             const KsgOptions& options, const Sample& sample,
                             const Execution& execution) {
  constexpr std::size_t kLanes = BatchJob<T>::kLanes, kPiece = 128;
  const std::size_t n = y.rows(), padded = round_up(n, kLanes), count = xs.cols() / x_width;
  const std::size_t lanes = round_up(count, kLanes);

  // In a tree's order, consecutive points have much the same neighbours.
  const Points points =
      Tree({prepared(z, Role::kZ, options), prepared(y, Role::kY, options)}, z.cols()).points;
  std::vector<T> zy(points.width * padded, std::numeric_limits<T>::infinity());
  std::vector<double> times(n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t c = 0; c < points.width; ++c)
      zy[c * padded + i] = static_cast<T>(points.row(i)[c]);
    times[i] = sample.exclusion().times[points.order[i]];
  }
  std::vector<T> x(lanes * n * x_width);
  parallel_for(lanes, kLanes, execution, [&](std::size_t begin, std::size_t end, const Execution&) {
    for (std::size_t lane = begin; lane < end; ++lane) {
      const Matrix<double> one =
          prepared(xs.columns(std::min(lane, count - 1) * x_width, x_width), Role::kX, options);
      T* out = &x[begin * n * x_width + lane - begin];
      for (const std::int32_t row : points.order) {
        for (std::size_t c = 0; c < x_width; ++c, out += kLanes) *out = static_cast<T>(one(row, c));
      }
    }
  });

  const BatchJob<T> job{n,
                        padded,
                        x_width,
                        y.cols(),
                        z.cols(),
                        lanes / kLanes,
                        options.k,
                        x.data(),
                        zy.data(),
                        {times.data(), sample.exclusion().window},
                        sample.digamma.data()};
  Matrix<double> sums(round_up(n, kPiece) / kPiece, lanes);
  parallel_for(n, kPiece, execution, [&](std::size_t begin, std::size_t end, const Execution&) {
    kernels().batch(job, begin, end, &sums(begin / kPiece));
  });

  std::vector<double> values(count);
  for (std::size_t b = 0; b < count; ++b) {
    for (std::size_t piece = 0; piece < sums.rows; ++piece) values[b] += sums(piece, b);
    require_no_ties(!std::isnan(values[b]));
    values[b] = sample.digamma[options.k] + values[b] / static_cast<double>(n);
  }
  return values;
}

}  // namespace

std::vector<double> ksg_mutual_information_batch(View<double> xs, std::size_t x_width,
                                                 View<double> y, View<double> z,
                                                 const KsgOptions& options,
                                                 const Execution& execution) {
  require(x_width > 0 && xs.cols() % x_width == 0, "x_width must divide the columns of xs");
  require(y.cols() > 0, "y needs a column");
  const Sample sample(y.rows(), {xs, y, z}, options);
  const std::size_t count = xs.cols() / x_width;
  if (lanes_are_cheaper(count, x_width, y, z, options)) {
    return on_lanes<double>(xs, x_width, y, z, options, sample, execution);
  }
  std::vector<double> values(count);
  parallel_for(count, 1, execution, [&](std::size_t b, std::size_t, const Execution& nested) {
    const Execution share{execution.workers / count, nested.poll};
    values[b] =
        ksg_mutual_information(xs.columns(b * x_width, x_width), y, z, options, share).value;
  });
  return values;
}

}  // namespace causent
