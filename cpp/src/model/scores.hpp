// Features against the residuals of a fit. docs/method.md has the statistic.
#pragma once

#include "model/responses.hpp"

namespace causent::detail {

/// z^2 as [feature][response]. A feature that is not `live` is null, and scores 0.
struct Scores : Grid {
  Scores(std::size_t features, std::size_t responses) : Grid(features, responses), live(features) {}

  /// The chi-square test of some features against some responses, each from a first to an end.
  struct Test {
    double statistic;
    std::size_t freedom;
    double log_p() const;
  };
  Test test(std::size_t first, std::size_t end, std::size_t from, std::size_t to) const;

  std::vector<char> live;
};

/// Scores each feature, less those before it, against the first `count` responses.
Scores scores_of(Sheet features, const Responses& responses, std::size_t count);

/// A source has so many features of its own, then products of its line, then of its waves.
struct Layout {
  std::size_t own, lines, waves;
};

/// Joins the nested tests on a source's features, for a fit of so many rows and `means`.
double nested_log_p(const Scores& scores, Layout layout, std::size_t means, std::size_t rows,
                    bool labels);

}  // namespace causent::detail
