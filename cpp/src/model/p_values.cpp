#include "model/p_values.hpp"

#include <algorithm>
#include <cmath>

#include "model/tuning.hpp"

namespace causent::detail {

// For a whole freedom the tail is exp(-half) times a finite sum (Abramowitz and Stegun 26.4.4-5).
double log_chi_square(double statistic, std::size_t freedom) {
  constexpr double kRootOfPi = 1.772453850905516, kLarge = 1e100, kErfcEnds = 600;
  if (freedom == 0 || statistic <= 0) return 0;
  const double half = std::min(statistic / 2, kLarge);
  double logs = -half, sum = 0, term = 1, shape = 1;
  if (freedom % 2) {
    const double root = std::sqrt(half);
    sum = half < kErfcEnds ? std::erfc(root) * std::exp(half)
                           : (1 - (1 - 1.5 / half) / (2 * half)) / (kRootOfPi * root);
    term = 2 * root / kRootOfPi, shape = 1.5;
  }
  for (std::size_t j = 0; j < freedom / 2; ++j) {
    sum += term;
    term *= half / shape++;
    if (term > kLarge) logs += std::log(term), sum /= term, term = 1;
  }
  return std::min(logs + std::log(sum), 0.0);
}

void Joined::add(double log_p, double weight) {
  if (!(weight > 0)) return;
  const double smaller = std::exp(-std::abs(log_p + top_)), log = std::log(weight);
  sum_ = -log_p > top_ ? sum_ * smaller + weight : sum_ + weight * smaller;
  top_ = std::max(top_, -log_p);
  weights_ += weight, squares_ += weight * weight;
  logs_ += weight * log, square_logs_ += weight * weight * log;
}

// Far in the tail the mean is Bonferroni's bound, but it charges nothing for tests that agree.
// Nearer in, it is too small, and the factor is the second term of the tail of a sum of 1 / p.
double Joined::log_p() const {
  if (weights_ == 0) return 0;
  // For weights that sum to 1: the sums of w (1 - w), and of that times -log w.
  const double spread = 1 - squares_ / weights_ / weights_;
  const double entropy = spread * std::log(weights_) - (logs_ - square_logs_ / weights_) / weights_;
  const double mean = std::min(-top_ - std::log(sum_ / weights_), 0.0), p = std::exp(mean);
  const double excess = p * (entropy - spread * mean);
  // The odds are scaled, and not the p-value, so that large ones stay apart.
  return mean + std::log((1 + excess) / (1 + excess * p));
}

double with_state(double lags, double state) {
  Joined both;
  both.add(lags, 1 - tuning.state);
  both.add(state, tuning.state);
  return both.log_p();
}

}  // namespace causent::detail
