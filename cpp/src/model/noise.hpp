// A fit's noise: its rows weighted by their expected spread, and its tails drawn in.
#pragma once

#include <optional>

#include "model/fit.hpp"

namespace causent::detail {

/// A robust fit's residual; the same with its tails drawn in; and the mean slope of that map.
struct Robust {
  Series residual, tamed;
  double slope;
};

/// Returns the inverse of each row's expected spread, and the numbers that took; or none and 0, if
/// it is even.
///
/// With `recent`, the sizes of the earlier residuals help to predict the spread. A test gains
/// little from slight weights, but a value needs them: with a `cost`, in nats for each of their
/// numbers, they are finer.
std::pair<Series, std::size_t> row_weights(const Fit& fit, bool recent, std::optional<double> cost);

/// The residuals of weighted least squares, at unit variance but for the `floors`.
class Noise {
 public:
  Noise(const Fit& fit, Series weights);

  /// Refits one response, so that a few large residuals do not blur the many small ones.
  Robust robust(std::size_t response) const;

  Sheet weighed(Sheet table) const;

  Series weights;  ///< or none
  Projection projection;
  Sheet residuals;
  std::vector<double> spreads, floors;
  double freedom;
};

/// Returns fading means of the earlier rows, at each of the scales.
Sheet recent_means(const Series& values);

/// Returns the log of the expected size, for sizes of mean 1, by Fisher's scoring.
Series log_linear(const Series& sizes, const Projection& projection);

}  // namespace causent::detail
