// A quick look at all sources and lags at once, which says where the full test is worth its time.
//
// Nothing is taken out of the features here but for the line, and the variances are the classical.
#pragma once

#include "model/pool.hpp"
#include "model/scorer.hpp"

namespace causent::detail {

/// A source's lags that are worth a test, by their places: one with its neighbours, or a window.
struct Proposal {
  double nats;
  std::size_t source, first, end;
};

/// Some sources against one fit. `weights` and `free` are [source][lag]: each lag's share
/// of alpha, and whether it is to be looked at.
struct Survey {
  /// Returns a quick log p-value for each source: at most `level`, if it needs the full test.
  std::vector<double> screen(double level) const;

  /// Returns the best few. A column's innovation stands out even beside its other lags. With
  /// `coarse`, only a plain link in the mean shows.
  std::vector<Proposal> propose(bool coarse, std::size_t count) const;

  const Scorer& scorer;
  const Pool& pool;
  std::vector<std::int64_t> lags;
  Table<const double> weights;
  Table<const bool> free;
};

/// Returns the largest normal score of each term's features, with nothing taken out of them.
std::vector<double> quick_scores(const Responses& responses, const Terms& terms);

}  // namespace causent::detail
