// What a source is tested against: a fit's residuals, and their sizes.
#pragma once

#include "model/noise.hpp"

namespace causent::detail {

/// Uncorrelated residuals of unit variance.
class Responses {
 public:
  /// With `own`, the candidates are the target's past, so its memory is no nuisance. With `wander`,
  /// a condition may have a unit root. With `smooth`, curves in the conditions are like time terms.
  Responses(std::shared_ptr<const Fit> fit, bool own, bool wander, bool smooth);

  /// Returns what the conditions leave of some series, with the rows weighted.
  Sheet left(Sheet table) const { return noise.projection.left(noise.weighed(std::move(table))); }

  const std::shared_ptr<const Fit> fit;
  const bool wander;
  const Noise noise;
  Sheet values;
  std::size_t means = 0;       ///< so many are of the mean, and come first
  std::vector<double> floors;  ///< added to each variance
  Sheet squares;               ///< each row's part in the sandwich variance
  /// For each, its autoregression's share of innovations and then the slopes; or nothing.
  std::vector<std::vector<double>> memories;
  Sheet corrected;  ///< the values less the bias of time terms or their like, if there are such
  Sheet expected;   ///< for a target of few values, the first one's expected square and cube

 private:
  Series unforeseen(const Series& size, bool own) const;
};

}  // namespace causent::detail
