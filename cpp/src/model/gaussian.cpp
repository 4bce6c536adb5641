#include "model/gaussian.hpp"

#include "model/series.hpp"
#include "parallel.hpp"
#include "require.hpp"

namespace causent::detail {
namespace {

// Covariances would square the rounding error, so all of this is on the columns themselves.
using Column = std::vector<double>;
using Columns = std::vector<Column>;

constexpr double kTiny = 1e-24;          // a variance below this is rounding error
constexpr double kNull = 1e-20;          // a condition with less is among the others
constexpr std::size_t kPiece = 100'000;  // rows that are worth a thread
constexpr double kLogOfTwoPi = 1.8378770664093453;

double mean_product(const Column& a, const Column& b) {
  const auto term = [x = a.data(), y = b.data()](std::size_t t) { return x[t] * y[t]; };
  return total(a.size(), term) / static_cast<double>(a.size());
}

/// Takes orthogonal axes of unit variance out of a column, and returns the variance that is left.
/// Where little is, rounding has left some of the axes, and they are taken out again.
double take_out(const Columns& axes, Column& column) {
  double variance = 0;
  for (int pass = 0; pass < 2 && variance < 1e-4; ++pass) {
    for (const Column& axis : axes) {
      const auto less = [slope = mean_product(axis, column)](double x, double q) {
        return x - slope * q;
      };
      fill(column.data(), column.size(), less, column.data(), axis.data());
    }
    variance = mean_product(column, column);
  }
  return variance;
}

/// Adds an axis for what the others leave of a column, unless that has a variance of at most
/// `least`. Returns that variance, or `least`.
double extend(Columns& axes, Column column, double least) {
  const double variance = take_out(axes, column);
  if (!(variance > least)) return least;
  fill(
      column.data(), column.size(), [by = 1 / std::sqrt(variance)](double x) { return x * by; },
      column.data());
  axes.push_back(std::move(column));
  return variance;
}

Column column_of(View<double> table, std::size_t c) {
  Column column(table.rows());
  for (std::size_t t = 0; t < column.size(); ++t) column[t] = table(t, c);
  return column;
}

/// Some columns, less a constant and some conditions.
class Residuals {
 public:
  Residuals(View<double> y, View<double> z) : axes_{Column(y.rows(), 1)} {
    require_rows(y.rows());
    require_same_rows(z, y.rows());
    for (std::size_t c = 0; c < z.cols(); ++c) extend(axes_, column_of(z, c), kNull);
    for (std::size_t c = 0; c < y.cols(); ++c) take_out(axes_, left_.emplace_back(column_of(y, c)));
  }

  /// Returns their entropy given also the columns of `x` from `first` to `end`. With `local`, it
  /// adds `sign` times each row's part to that.
  double entropy(View<double> x, std::size_t first, std::size_t end, double* local = nullptr,
                 double sign = 1) const {
    const std::size_t rows = axes_[0].size();
    require_same_rows(x, rows);
    Columns more;
    for (std::size_t c = first; c < end; ++c) {
      Column column = column_of(x, c);
      take_out(axes_, column);
      extend(more, std::move(column), kNull);
    }
    const std::size_t given = more.size();
    double nats = 0;  // a direction with no variance adds a constant, which cancels in a difference
    for (const Column& column : left_)
      nats += (std::log(extend(more, column, kTiny)) + kLogOfTwoPi + 1) / 2;
    if (local == nullptr) return nats;
    fill(local, rows, [=](double all) { return all + sign * nats; }, local);
    for (std::size_t a = given; a < more.size(); ++a)
      fill(
          local, rows, [=](double all, double q) { return all + sign * (q * q - 1) / 2; }, local,
          more[a].data());
    return nats;
  }

 private:
  Columns axes_, left_;
};

}  // namespace

std::vector<double> gaussian_entropy(View<double> x, View<double> z) {
  const Residuals residuals(x, z);
  std::vector<double> local(x.rows());
  residuals.entropy(x, 0, 0, local.data());
  return local;
}

std::vector<double> gaussian_information(View<double> x, View<double> y, View<double> z) {
  const Residuals residuals(y, z);
  std::vector<double> local(y.rows());
  residuals.entropy(x, 0, 0, local.data());
  residuals.entropy(x, 0, x.cols(), local.data(), -1);
  return local;
}

std::vector<double> gaussian_information_batch(View<double> xs, std::size_t width, View<double> y,
                                               View<double> z, const Execution& execution) {
  require(width > 0 && xs.cols() % width == 0, "the sources' columns are no multiple of the width");
  const Residuals residuals(y, z);
  const double before = residuals.entropy(xs, 0, 0);
  std::vector<double> values(xs.cols() / width);
  parallel_for(values.size(), 1 + kPiece / y.rows(), execution,
               [&](std::size_t begin, std::size_t end, const Execution&) {
                 for (std::size_t i = begin; i < end; ++i)
                   values[i] = before - residuals.entropy(xs, i * width, (i + 1) * width);
               });
  return values;
}

}  // namespace causent::detail
