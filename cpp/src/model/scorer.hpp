// Candidates against the residual of one fit: the generalised covariance measure.
//
// That is Shah and Peters's (2020) test, here on several features of the source.
#pragma once

#include <tuple>

#include "model/scores.hpp"

namespace causent::detail {

/// A source at some lags, each of `width` columns.
struct Candidate {
  Terms terms;
  std::vector<double> weights;  ///< of the lags, as shares of the source's
  double state_width;           ///< of the normal score of its state; 0 leaves that out

  std::size_t width() const { return terms.size() / weights.size(); }
};

struct Verdict {
  double log_p;      ///< which allows for all of the source's lags
  double covered;    ///< these lags' share of those
  std::size_t best;  ///< the place of the lag that shows most
  /// Where no lag shows it alone, but a window of the first ones does: the covariances of their
  /// columns' lines, and last of the residual. Otherwise only the residual's.
  Grid window;
};

class Scorer {
 public:
  /// A source is also multiplied by the `partners`, the latest parents. `allowance` is taken off
  /// every normal score. A source with gaps needs `least` rows.
  Scorer(std::shared_ptr<const Responses> responses, const Terms& partners, double allowance,
         std::size_t least);

  /// Tests a candidate: by each of its lags, and by all of them together.
  Verdict score(const Candidate& candidate) const;

  /// Returns the two terms whose product tells most, with a weighted Bonferroni bound on its log p.
  /// The conditions hold the first `held`. Among `many`, only those have waves, and only the mean
  /// is looked at.
  std::tuple<double, std::size_t, std::size_t> best_product(const Terms& terms,
                                                            const std::vector<double>& weights,
                                                            std::size_t held, bool many) const;

  /// Allows for the lags outside the `covered` share, which have p = 1, and for the allowance.
  double allowed(double log_p, double covered) const;

  const std::shared_ptr<const Responses> responses;
  const Fit& fit;
  Sheet factors, waves;  ///< by which a source's line is multiplied, and its waves

 private:
  /// Returns a term's features, less the conditions.
  std::pair<Sheet, Layout> features_of(const Term& term) const;
  Sheet without_gaps(Sheet features, const Term& term) const;
  Scores of_means(Sheet features) const;

  double allowance_;
  std::size_t least_;
};

/// Returns the numbers of first lags that are tested together: each twice the last, and all.
std::vector<std::size_t> window_ends(std::size_t lags);

}  // namespace causent::detail
