// P-values in logs, which do not underflow.
#pragma once

#include <cstddef>

namespace causent::detail {

/// The upper tail of the chi-square law. With no freedom it is 0.
double log_chi_square(double statistic, std::size_t freedom);

/// The weighted harmonic mean of some p-values (Wilson 2019).
class Joined {
 public:
  void add(double log_p, double weight);
  double log_p() const;

 private:
  double top_ = 0, sum_ = 0;  ///< the sum of w / p, over exp(top_)
  /// The sums of w, w^2, w log w and w^2 log w.
  double weights_ = 0, squares_ = 0, logs_ = 0, square_logs_ = 0;
};

/// Joins the test of a source's lags with that of its state.
double with_state(double lags, double state);

}  // namespace causent::detail
