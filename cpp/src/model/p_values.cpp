#include "model/p_values.hpp"

#include <algorithm>
#include <cmath>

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

// Far in the tail the mean is Bonferroni's bound, but it charges nothing for tests that agree.
// Nearer in, it is too small, and the factor is the second term of the tail of a sum of 1 / p.
double joined(const double* log_p, const double* weights, std::size_t count) {
  double top = 0, all = 0, sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (weights[i] > 0) top = std::max(top, -log_p[i]), all += weights[i];
  }
  if (all == 0) return 0;
  double spread = 0, entropy = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (const double weight = weights[i] / all; weight > 0) {
      sum += weight * std::exp(-log_p[i] - top);
      spread += (1 - weight) * weight;
      entropy -= (1 - weight) * weight * std::log(weight);
    }
  }
  const double mean = std::min(-top - std::log(sum), 0.0), p = std::exp(mean);
  const double excess = p * (entropy - spread * mean);
  // The odds are scaled, and not the p-value, so that large ones stay apart.
  return mean + std::log((1 + excess) / (1 + excess * p));
}

}  // namespace causent::detail
