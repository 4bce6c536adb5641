// A series against its own past. Its table holds lag 1, lag 2 and so on, and last the present.
#pragma once

#include <cstdint>

#include "model/table.hpp"

namespace causent::detail {

/// The taps that turn a table into the innovations of an autoregression.
struct Filter {
  std::size_t order;
  std::vector<double> taps;
  double variance;  ///< of those
  double error;     ///< of the sum of its slopes
  double whole;     ///< the variance of the series
};

/// The lags of any series at some rows. A lag that is absent, or lies before its row's trial,
/// takes the value of the nearest shorter one.
class Lagged {
 public:
  /// The rows are the present ones with the whole past, and the lags are as many of `most` as keep
  /// enough of them: the first two may cost half. With `held`, a row needs only lag 1.
  Lagged(const Shared<bool>& present, const Times& trial, std::size_t most, bool held);
  /// At all rows of an unbroken series that have the whole past.
  Lagged(std::size_t length, std::size_t most)
      : size_(most + 1), rows_(length - most), length_(length), runs_{{0, most, rows_}} {}

  std::size_t size() const { return size_; }
  std::size_t rows() const { return rows_; }
  std::size_t length() const { return length_; }
  /// Returns the rows.
  Times times() const;

  void table(const float* values, Table<double> out) const;
  /// Returns the filter that describes the rows best, at `cost` nats a lag.
  Filter best(const float* values, double cost) const;
  /// Returns the taps times the table, less the mean of that.
  Series filter(const float* values, const double* taps) const;
  /// Returns a series of these rows with 0 at the timeline's others.
  Series on_timeline(const Series& series) const;

 private:
  /// Rows side by side that have all their lags, which are then mere offsets.
  struct Run {
    std::size_t place, row, length;
  };

  Grid covariances(const float* values, Precision precision) const;
  Starts<const float> lags_of(const float* values, const Run& run) const;
  /// Calls use(table, places) on copies of the rows outside the runs, some at a time.
  template <class Use>
  void gather(const float* values, Use use) const;

  std::size_t size_, rows_, length_;
  std::vector<Run> runs_;
  std::vector<std::uint32_t> places_, taken_;  ///< of the other rows; `size_` taken for each
};

/// Returns a filter's slopes, damped until no mode keeps more than `most` from row to row.
std::vector<double> damped(const Filter& filter, double most);

/// out[i][t] = input[i][t] + slopes[i][0] out[i][t - 1] + slopes[i][1] out[i][t - 2] + ...
/// One row of slopes may serve all.
Sheet recurse(Sheet input, Table<const double> slopes);

}  // namespace causent::detail
