#include "model/gaussian.hpp"

#include <numeric>

#include "parallel.hpp"
#include "require.hpp"

namespace causent::detail {
namespace {

// Covariances would square the rounding error, so all of this is on the columns themselves.
using Column = Shared<double>;
using Columns = std::vector<Column>;

constexpr double kTiny = 1e-24;          // a variance below this is rounding error
constexpr double kNull = 1e-20;          // a condition with less is among the others
constexpr std::size_t kPiece = 100'000;  // rows that are worth a thread
constexpr double kLogOfTwoPi = 1.8378770664093453;

double mean_product(const Column& a, const Column& b) { return sum(product, a, b) / a.size(); }

void add(Column& column, double slope, const Column& axis) {
  update(column, [=](double x, double q) { return x + slope * q; }, axis);
}

/// Takes orthogonal axes of unit variance out of a column, and returns the variance that is left.
/// Where little is, rounding has left some of the axes, and they are taken out again.
double take_out(const Columns& axes, Column& column, double* slopes = nullptr) {
  double variance = 0;
  for (int pass = 0; pass < 2 && variance < 1e-4; ++pass) {
    for (std::size_t a = 0; a < axes.size(); ++a) {
      const double slope = mean_product(axes[a], column);
      add(column, -slope, axes[a]);
      if (slopes) slopes[a] += slope;
    }
    variance = mean_product(column, column);
  }
  return variance;
}

/// Adds an axis for what the others leave of a column, unless that has a variance of at most
/// `least`. Returns that variance, or `least`. The column's `slopes` on all axes are added to.
double extend(Columns& axes, Column column, double least, double* slopes = nullptr) {
  const double variance = take_out(axes, column, slopes);
  if (!(variance > least)) return least;
  if (slopes) slopes[axes.size()] = std::sqrt(variance);
  update(column, [by = 1 / std::sqrt(variance)](double x) { return x * by; });
  axes.push_back(std::move(column));
  return variance;
}

Columns columns_of(View<double> table) {
  Columns all;
  for (std::size_t c = 0, rows = table.rows(); c < table.cols(); ++c) {
    const bool dense = rows == 1 || &table(1, c) == &table(0, c) + 1;
    all.push_back(dense ? Column(&table(0, c), rows) : Column(rows));
    for (std::size_t t = 0; !dense && t < rows; ++t) all[c].room()[t] = table(t, c);
  }
  return all;
}

/// A constant and some conditions.
class Given {
 public:
  Given(View<double> z, std::size_t rows) : rows_(rows) {
    require_rows(rows);
    require_same_rows(z, rows);
    axes_.push_back(constant<double>(rows, 1));
    for (Column& column : columns_of(z)) extend(axes_, std::move(column), kNull);
  }

  /// Returns what they leave of a table.
  Columns left(View<double> table) const {
    require_same_rows(table, rows_);
    Columns all = columns_of(table);
    for (Column& column : all) take_out(axes_, column);
    return all;
  }

 private:
  std::size_t rows_;
  Columns axes_;
};

/// The entropy of some columns given others; and the axes of what those leave, whose squares are
/// the rows' parts in it.
struct Normal {
  Normal(const Columns& columns, Columns given) {
    for (Column& column : given) extend(axes, std::move(column), kNull);
    const std::size_t first = axes.size();
    // A direction with no variance adds a constant, which cancels in a difference.
    for (const Column& column : columns)
      nats += (std::log(extend(axes, column, kTiny)) + kLogOfTwoPi + 1) / 2;
    axes = slice(axes, first);
  }

  /// Adds `sign` times each row's value.
  void add_to(double* local, std::size_t rows, double sign) const {
    const double usual = sign * (nats - axes.size() / 2.0);
    fill(local, rows, [=](double all) { return all + usual; }, local);
    const auto plus = [=](double all, double q) { return all + sign / 2 * q * q; };
    for (const Column& axis : axes) fill(local, rows, plus, local, axis.begin());
  }

  double nats = 0;
  Columns axes;
};

/// Some columns as their coordinates, which have the same covariances in as few rows as can be.
class Condensed {
 public:
  explicit Condensed(Columns whole) : scale_(std::sqrt(whole.size())) {
    for (Column& column : whole) {
      Column& own = columns.emplace_back(constant<double>(whole.size(), 0));
      extend(axes_, std::move(column), kTiny, own.room());
      update(own, [&](double x) { return x * scale_; });
    }
  }

  /// Returns the same on all rows.
  Normal expanded(Normal entropy) const {
    for (Column& axis : entropy.axes) {
      Column whole = axes_[0];
      update(whole, [slope = axis[0] / scale_](double q) { return slope * q; });
      for (std::size_t a = 1; a < axes_.size(); ++a) add(whole, axis[a] / scale_, axes_[a]);
      axis = whole;
    }
    return entropy;
  }

  Columns columns;

 private:
  double scale_;
  Columns axes_;
};

std::vector<std::size_t> ranked(const std::vector<Columns>& sources, const Columns& target) {
  std::vector<std::size_t> left(sources.size()), order;
  std::iota(left.begin(), left.end(), 0);
  Columns axes;
  while (!left.empty()) {
    std::vector<double> nats;
    for (const std::size_t place : left) {
      Columns more = sources[place], rest = target;
      for (Column& column : more) take_out(axes, column);
      for (Column& column : rest) take_out(axes, column);
      nats.push_back(Normal(rest, std::move(more)).nats);
    }
    const auto best = left.begin() + (std::min_element(nats.begin(), nats.end()) - nats.begin());
    for (const Column& column : sources[order.emplace_back(*best)]) extend(axes, column, kNull);
    left.erase(best);
  }
  return order;
}

}  // namespace

std::vector<double> gaussian_entropy(View<double> x, View<double> z) {
  const Normal entropy(Given(z, x.rows()).left(x), {});
  std::vector<double> local(x.rows());
  entropy.add_to(local.data(), local.size(), 1);
  return local;
}

Informations gaussian_informations(View<double> xs, const std::vector<std::size_t>& widths,
                                   View<double> y, View<double> z) {
  const std::size_t rows = y.rows();
  const Given given(z, rows);
  Columns whole = given.left(xs);
  append(whole, given.left(y));
  const Condensed few(std::move(whole));
  std::vector<Columns> sources;
  std::size_t first = 0;
  for (const std::size_t width : widths) {
    require(width <= xs.cols() - first, "the widths add up to more than the sources' columns");
    sources.push_back(slice(few.columns, first, first + width));
    first += width;
  }
  const Columns target = slice(few.columns, xs.cols());
  Informations found{{}, ranked(sources, target)};
  const Normal least(target, slice(few.columns, 0, first)), after = few.expanded(least);
  std::size_t end = 0;
  for (const std::size_t width : widths) {
    Columns others = slice(few.columns, 0, end);
    append(others, slice(few.columns, end += width, first));
    const Normal before(target, std::move(others));
    double* const local = found.local.emplace_back(constant<double>(rows, 0)).room();
    if (before.nats == least.nats) continue;
    few.expanded(before).add_to(local, rows, 1);
    after.add_to(local, rows, -1);
  }
  return found;
}

std::vector<double> gaussian_information_batch(View<double> xs, std::size_t width, View<double> y,
                                               View<double> z, const Execution& execution) {
  require(width > 0 && xs.cols() % width == 0, "the sources' columns are no multiple of the width");
  const Given given(z, y.rows());
  const Columns target = given.left(y);
  const double before = Normal(target, {}).nats;
  std::vector<double> values(xs.cols() / width);
  parallel_for(values.size(), 1 + kPiece / y.rows(), execution,
               [&](std::size_t begin, std::size_t end, const Execution&) {
                 for (std::size_t i = begin; i < end; ++i)
                   values[i] =
                       before - Normal(target, given.left(xs.columns(i * width, width))).nats;
               });
  return values;
}

}  // namespace causent::detail
