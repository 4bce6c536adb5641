#include <algorithm>
#include <cmath>
#include <optional>

#include "causent/ksg.hpp"
#include "line.hpp"
#include "parallel.hpp"
#include "prepare.hpp"
#include "require.hpp"

namespace causent {
namespace {

using namespace detail;

constexpr std::size_t kLanes = BatchJob::kLanes, kRow = BatchJob::kRow, kPiece = 128;

/// With at most one column in Z the lists of its neighbours are long, and counting by ranks, one X
/// at a time, is quicker than walking them.
bool counts_by_rank(std::size_t x_width, View<double> z, const KsgOptions& options) {
  return x_width == 1 && options.theiler == 0 && options.algorithm != KsgAlgorithm::kTwo &&
         z.cols() <= 1;
}

/// The batch kernel measures every pair of rows once, which must be shared among enough X.
bool lanes_are_cheaper(std::size_t count, std::size_t x_width, View<double> y, View<double> z,
                       const KsgOptions& options) {
  const double p = options.minkowski_p;
  const bool norm_fits =
      std::isinf(p) || (x_width == 1 && (p == 1 || p == 2 || std::max(y.cols(), z.cols()) == 1));
  const bool by_rank = counts_by_rank(x_width, z, options);
  const std::size_t dims = z.cols() + y.cols() + x_width - 2 + (by_rank && z.cols() > 0);
  return norm_fits && (z.cols() > 0 || by_rank) && count >= kLanes &&
         y.rows() <=
             std::min<std::size_t>(count, 128) * std::max<std::size_t>(30, 100 * dims * dims);
}

/// A point whose k-th neighbour is L entries down its list has a share p of the rows near it in
/// each column of X, where L p^width = k. The two sets are equally large where L = n p. The lists
/// go further the more lanes share their cost.
std::size_t list_length(std::size_t n, std::size_t lanes, std::size_t x_width, std::size_t k) {
  const auto rows = static_cast<double>(n);
  const double share =
      std::pow(static_cast<double>(k) / rows, 1 / static_cast<double>(x_width + 1));
  return static_cast<std::size_t>(0.6 * std::cbrt(static_cast<double>(lanes)) * rows * share);
}

/// The sum over rows of psi(n_z + 1) - psi(n_xz + 1).
double rank_terms(View<double> x, const std::optional<Line>& z, const double* radii,
                  const double* psi) {
  const std::size_t n = x.rows();
  const Line line(x);
  const std::vector<Span> spans = line.within(radii);
  double sum = 0;  // each count holds the row itself, which is the + 1
  if (!z) {
    for (const Span& span : spans) sum += psi[n] - psi[span.size()];
    return sum;
  }
  const std::vector<Span> z_spans = z->within(radii);
  const std::vector<std::int32_t> n_xz = count_in_plane(*z, z_spans, line, spans);
  for (std::size_t i = 0; i < n; ++i) sum += psi[z_spans[i].size()] - psi[n_xz[i]];
  return sum;
}

/// Prepares a row of lanes from `first` on, with the rows in `order`, in both of a job's layouts.
void lay_out(View<double> xs, std::size_t x_width, std::size_t first,
             const std::vector<std::int32_t>& order, std::size_t padded,
             const Matrix<double>& draws, const KsgOptions& options, double* by_lane,
             double* by_point) {
  const auto column = [&](std::size_t lane, std::size_t c) {
    return by_lane + (lane * x_width + c) * padded;
  };
  for (std::size_t lane = 0; lane < kRow; ++lane) {
    const Matrix<double> one =
        prepared(xs.columns(std::min((first + lane) * x_width, xs.cols() - x_width), x_width),
                 draws, options);
    for (std::size_t c = 0; c < x_width; ++c) {
      double* out = column(lane, c);
      for (const std::int32_t row : order) *out++ = one(row, c);
      std::fill_n(out, padded - order.size(), 0);
    }
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (std::size_t c = 0; c < x_width; ++c) {
      for (std::size_t lane = 0; lane < kRow; ++lane) *by_point++ = column(lane, c)[i];
    }
  }
}

/// A job's table, with a row for every `step` points: what `sum_up` makes of each of their columns.
struct Digest {
  Digest(const Points& points, std::size_t step, double (*sum_up)(View<double>))
      : padded(round_up((points.size() + step - 1) / step, BatchJob::kRun)),
        values(points.width * padded) {
    const View<double> all(points.row(0), points.size(), points.width);
    std::fill_n(values.data(), points.width * padded, HUGE_VAL);
    for (std::size_t i = 0; i < all.rows(); i += step) {
      const View<double> part = all.slice(i, std::min(step, all.rows() - i));
      for (std::size_t c = 0; c < all.cols(); ++c)
        values.data()[c * padded + i / step] = sum_up(part.columns(c));
    }
  }
  operator BatchJob::Table() const { return {values.data(), padded}; }

  std::size_t padded;
  Aligned values;
};

std::vector<double> on_lanes(View<double> xs, std::size_t x_width, View<double> y, View<double> z,
                             const KsgOptions& options, const Sample& sample,
                             const Execution& execution) {
  const std::size_t n = y.rows(), padded = round_up(n, BatchJob::kRun), count = xs.cols() / x_width;
  const std::size_t lanes = round_up(count, kLanes);
  const bool by_rank = counts_by_rank(x_width, z, options);

  // In a tree's order, consecutive points have much the same neighbours.
  const Points points = Tree({prepared(z, Role::kZ, options),
                              prepared(y, Role::kY, options),
                              {sample.exclusion().times, n}},
                             z.cols() + (by_rank ? y.cols() : 0), execution)
                            .points;
  const std::size_t stride = list_length(n, lanes, x_width, options.k) / BatchJob::kListed + 1;
  const auto first_of = [](View<double> part) { return part(0); };
  const Digest zy(points, 1, first_of), landmarks(points, stride, first_of),
      low(points, BatchJob::kRun, [](View<double> run) { return extent(run).first; }),
      high(points, BatchJob::kRun, [](View<double> run) { return extent(run).second; });
  // One allocation, since an allocator tends to keep its largest block but give back the sum of
  // several, whose pages would then fault again in every call.
  const std::size_t size = lanes * x_width * padded;
  const Aligned tables(3 * size);
  double *const x = tables.data(), *const by_lane = x + size,
                *const radii = by_rank ? by_lane + size : nullptr;
  const Matrix<double> draws = jitter(n, x_width, Role::kX);
  parallel_for(lanes, kRow, execution, [&](std::size_t first, std::size_t, const Execution&) {
    lay_out(xs, x_width, first, points.order, padded, draws, options,
            by_lane + first * x_width * padded, x + first * x_width * n);
  });

  const Formula formula{options.algorithm, options.k, z.cols() > 0, sample.digamma.data()};
  const BatchJob job{n,
                     padded,
                     x_width,
                     y.cols(),
                     z.cols(),
                     lanes,
                     by_lane,
                     x,
                     zy,
                     landmarks,
                     low,
                     high,
                     options.minkowski_p,
                     sample.exclusion().window,
                     formula,
                     radii};
  Matrix<double> sums(round_up(n, kPiece) / kPiece, lanes);
  parallel_for(n, kPiece, execution, [&](std::size_t begin, std::size_t end, const Execution&) {
    kernels().batch(job, begin, end, &sums(begin / kPiece));
  });

  std::optional<Line> z_line;
  if (by_rank && z.cols() > 0) z_line.emplace(View<double>(zy.values.data(), n));
  std::vector<double> values(count);
  parallel_for(count, by_rank ? 1 : count, execution,
               [&](std::size_t begin, std::size_t end, const Execution&) {
                 for (std::size_t b = begin; b < end; ++b) {
                   double sum = 0;
                   for (std::size_t piece = 0; piece < sums.rows; ++piece) sum += sums(piece, b);
                   require_no_ties(!std::isnan(sum));
                   if (by_rank)
                     sum +=
                         rank_terms({by_lane + b * padded, n}, z_line, &radii[b * n], formula.psi);
                   values[b] = sum / static_cast<double>(n);
                 }
               });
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
    return on_lanes(xs, x_width, y, z, options, sample, execution);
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
