// Many sources against a few series, at many lags.
#pragma once

#include "model/source.hpp"

namespace causent::detail {

/// Normal scores of some rows of some digests against series that are given at `rows`. A row counts
/// only where its past reaches the lag.
class LaggedScores {
 public:
  /// Of each digest's rows from `first` to `end`.
  LaggedScores(const std::vector<const Digest*>& digests, std::size_t first, std::size_t end,
               const Sheet& series, const Rows& rows, const std::vector<std::int64_t>& lags);

  /// Returns a row's scores as [series][lag].
  Table<const double> of(std::size_t digest, std::size_t row) const {
    return {scores_[places_[digest * depth_ + row - first_]], scores_.cols / lags_, lags_};
  }

 private:
  std::size_t first_, depth_, lags_;
  std::vector<std::size_t> places_;  ///< in `scores_`, whose first row is 0, for what is absent
  Grid scores_{0, 0};
};

}  // namespace causent::detail
