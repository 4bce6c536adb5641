// Nearest-neighbour estimates, in nats (Kraskov, Stoegbauer and Grassberger 2004).
#pragma once

#include <cmath>
#include <vector>

#include "causent/estimate.hpp"
#include "causent/execution.hpp"
#include "causent/view.hpp"

namespace causent {

enum class KsgAlgorithm {
  kOne,           ///< one radius, strict counts
  kTwo,           ///< a radius for each of X, Y and Z, closed counts
  kSharedRadius,  ///< algorithm 2's formula on algorithm 1's radius; biased
};

struct KsgOptions {
  std::size_t k = 4;
  KsgAlgorithm algorithm = KsgAlgorithm::kOne;
  /// The norm inside each of X, Y and Z; the three combine by maximum.
  double minkowski_p = HUGE_VAL;
  /// The jitter that breaks ties, in standard deviations of each column. It is always the same.
  double noise_level = 1e-8;
  /// Z-score each column first. Turn it off for lagged views of an already standardized series.
  bool normalize = true;
  /// Rows whose times differ by this much or less are not each other's neighbours.
  std::size_t theiler = 0;
  /// Each row's time, ascending. By default, the row's number.
  View<double> times;
};

struct Standardized {
  Matrix<double> scores;
  std::vector<double> scales;  ///< each column's standard deviation
};

/// Z-scores each column. NaNs are passed over and kept; a constant column becomes 0.
/// With `past_spikes`, a column whose deviation is five times that of its copy clipped to the
/// middle 99% takes the copy's mean and deviation.
Standardized standardize(View<double> table, bool past_spikes = true);

/// I(X; Y | Z). An empty `z` gives I(X; Y).
Estimate ksg_mutual_information(View<double> x, View<double> y, View<double> z = {},
                                const KsgOptions& options = {}, const Execution& execution = {});

/// I(X_b; Y | Z) for each X_b of `x_width` adjacent columns in `xs`: the values that
/// ksg_mutual_information gives, at a fraction of the cost.
std::vector<double> ksg_mutual_information_batch(View<double> xs, std::size_t x_width,
                                                 View<double> y, View<double> z = {},
                                                 const KsgOptions& options = {},
                                                 const Execution& execution = {});

/// The differential entropy H(X | Z) = H(X, Z) - H(Z), after Kozachenko and Leonenko (1987), in
/// the units of `x`. `options.algorithm` makes no difference.
Estimate ksg_entropy(View<double> x, View<double> z = {}, const KsgOptions& options = {},
                     const Execution& execution = {});

}  // namespace causent
