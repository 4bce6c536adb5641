#include "model/survey.hpp"

#include <numeric>

#include "model/lagged_scores.hpp"
#include "model/p_values.hpp"
#include "model/tuning.hpp"

namespace causent::detail {
namespace {

constexpr std::size_t kInnovation = Digest::kInnovation, kLine = Digest::kLine;
constexpr std::size_t kWaved = 5;    // features that stand in for a source's waves
constexpr double kShared = 0.25;     // where the conditions leave less of a line, it is in doubt
constexpr double kLeastKept = 1e-4;  // about the error that rounding leaves in that share

std::size_t state_row() { return kLine + tuning.features; }

Sheet weighed_values(const Responses& responses) {
  Sheet values;
  for (std::size_t r = 0; r < responses.values.size(); ++r)
    values.push_back(scaled(responses.values[r], 1 / std::sqrt(1 + responses.floors[r])));
  return responses.noise.weighed(std::move(values));
}

/// Returns the scores of the rows from `first` to `end` of every column's digest.
LaggedScores against(const Survey& survey, std::size_t first, std::size_t end,
                     const Sheet& series) {
  return {survey.pool.digests, first, end, series, survey.scorer.fit.rows, survey.lags};
}

/// The scores that the screen needs of every column.
class Screen {
 public:
  explicit Screen(const Survey& survey)
      : Screen(survey, survey.scorer, weighed_values(*survey.scorer.responses)) {}

  /// Returns a column's log p-value over the lags that have a weight, and whether it is in doubt.
  std::pair<double, bool> of(std::size_t place, const Source& column,
                             const std::vector<double>& weights) {
    const std::size_t means = scorer_.responses->means;
    const Table<const double> news = own_.of(place, kInnovation);
    Joined singles;
    std::size_t used = 0;
    bool doubtful = false;
    for (std::size_t lag = 0; lag < weights.size(); ++lag) {
      if (!(weights[lag] > 0)) continue;
      const double share = kept(place, lag);
      ++used, doubtful |= share < kShared;
      singles.add(single(place, column, lag, share), weights[lag]);
    }
    double log_p = singles.log_p();
    if (weights.size() > 1 && used > 0) {
      double apart = 0, summed = 0;
      for (std::size_t r = 0; r < means; ++r) {
        double sum = 0;
        for (std::size_t lag = 0; lag < weights.size(); ++lag) {
          if (weights[lag] > 0) sum += news[r][lag], apart += squared(news[r][lag]);
        }
        summed += sum * sum / used;
      }
      Joined all;
      all.add(log_p, tuning.windows[0]);
      all.add(log_chi_square(apart, means * used), tuning.windows[1]);
      all.add(log_chi_square(summed, means), tuning.windows[2]);
      log_p = all.log_p();
    }
    if (digests_[place]->has(state_row()) && used == weights.size()) {
      double statistic = 0;
      for (std::size_t r = 0; r < means; ++r)
        statistic += squared(own_.of(place, state_row())[r][0]);
      log_p =
          with_state(log_p, log_chi_square(statistic / std::max(kept(place, 0), kShared), means));
    }
    return {log_p, doubtful};
  }

 private:
  Screen(const Survey& survey, const Scorer& scorer, const Sheet& values)
      : scorer_(scorer),
        digests_(survey.pool.digests),
        layout_{survey.pool.features, scorer.factors.size(), waved() * scorer.waves.size()},
        scores_(layout_.own + layout_.lines + layout_.waves, values.size()),
        own_(against(survey, 0, state_row() + 1, values)),
        axes_(against(survey, kLine, kLine + 1,
                      scorer.responses->noise.weighed(scorer.responses->noise.projection.axes()))),
        lines_(against(survey, kLine, kLine + 1, all_products(scorer.factors, values))),
        waves_(against(survey, kLine, kLine + waved(), all_products(scorer.waves, values))) {}

  static std::size_t waved() { return std::min(kWaved, tuning.features); }

  /// The share of a column's line that the conditions leave.
  double kept(std::size_t place, std::size_t lag) const {
    const Table<const double> axes = axes_.of(place, kLine);
    double explained = 0;
    for (std::size_t a = 0; a < axes.rows; ++a) explained += squared(axes[a][lag]);
    return std::max(1 - explained / scorer_.fit.rows.size(), kLeastKept);
  }

  double single(std::size_t place, const Source& column, std::size_t lag, double share) {
    const std::size_t many = scores_.cols, waves = scorer_.waves.size();
    std::size_t feature = 0;
    const auto add = [&](const LaggedScores& table, std::size_t row, std::size_t factors,
                         double inflation) {
      const Table<const double> all = table.of(place, row);
      for (std::size_t i = 0; i < factors; ++i, ++feature) {
        for (std::size_t r = 0; r < many; ++r)
          scores_[feature][r] = squared(all[i * many + r][lag]) * inflation;
        scores_.live[feature] = digests_[place]->has(row);
      }
    };
    const double of_curves = 1 / std::max(share, kShared);
    for (std::size_t i = 0; i < layout_.own; ++i)
      add(own_, kLine + i, 1, i ? of_curves : 1 / share);
    add(lines_, kLine, layout_.lines, 1);
    for (std::size_t i = 0; i < waved(); ++i) add(waves_, kLine + i, waves, 1);
    return nested_log_p(scores_, layout_, scorer_.responses->means, scorer_.fit.rows.size(),
                        column.labels);
  }

  const Scorer& scorer_;
  const std::vector<const Digest*>& digests_;
  Layout layout_;
  Scores scores_;  ///< of one column at one lag
  LaggedScores own_, axes_, lines_, waves_;
};

}  // namespace

std::vector<double> Survey::screen(double level) const {
  Screen scores(*this);
  std::vector<double> found;
  std::vector<double> shares(lags.size());
  std::size_t place = 0;
  for (const auto& source : pool.sources) {
    double covered = 0, least = 0;
    for (std::size_t lag = 0; lag < lags.size(); ++lag)
      covered += shares[lag] = weights[found.size()][lag] * free[found.size()][lag];
    bool doubtful = source.size() > 1;
    for (const auto& column : source) {
      const auto [log_p, shared] = scores.of(place++, *column, shares);
      least = std::min(least, log_p), doubtful |= shared;
    }
    // The level is for the lags that were looked at, so that long ones cost the short no power.
    const bool likely = doubtful || scorer.allowed(least, 1) <= level;
    found.push_back(std::min(scorer.allowed(least, std::min(covered, 1.0)), likely ? level : 0));
  }
  return found;
}

std::vector<Proposal> Survey::propose(bool coarse, std::size_t count) const {
  const Sheet values =
      slice(weighed_values(*scorer.responses), 0, coarse ? scorer.responses->means : SIZE_MAX);
  const Sheet multiplied = coarse ? Sheet{} : all_products(scorer.factors, slice(values, 0, 1));
  const std::size_t depth = kLine + std::min(coarse ? kWaved : SIZE_MAX, pool.features);
  const LaggedScores own = against(*this, 0, depth, values),
                     products = against(*this, 0, kLine + 2, multiplied);
  // Each lag's largest z^2, over a source's columns.
  std::vector<double> most(lags.size());
  const auto raise = [&](Table<const double> scores, double lead) {
    for (std::size_t r = 0; r < scores.rows; ++r, lead = 0) {
      const auto larger = [=](double before, double z) { return std::max(before, z * z + lead); };
      fill(most.data(), most.size(), larger, most.data(), scores[r]);
    }
  };

  std::vector<Proposal> found;
  const std::vector<std::size_t> ends = window_ends(lags.size());
  std::size_t first = 0;
  for (std::size_t i = 0; i < pool.sources.size(); first += pool.sources[i++].size()) {
    std::fill(most.begin(), most.end(), 0);
    for (std::size_t place = first; place < first + pool.sources[i].size(); ++place) {
      for (std::size_t row = 0; row < depth; ++row)  // weak links are mostly straight
        raise(own.of(place, row), row <= kLine ? 2 * tuning.margin : 0);
      for (std::size_t row = 0; row < kLine + 2; ++row) raise(products.of(place, row), 0);
    }
    const double *const weight = weights[i], *const news = own.of(first, kInnovation)[0];
    const bool* const open = free[i];
    Proposal lone{-HUGE_VAL, i, 0, 0}, window = lone;
    double sum = 0, squares = 0;
    std::size_t lag = 0, best = 0;
    bool any = false;
    for (const std::size_t end : ends) {
      double share = 0;
      for (; lag < end; ++lag) {
        sum += news[lag], squares += squared(news[lag]), share += weight[lag];
        if (!open[lag] || (any && most[lag] <= most[best] && weight[lag] <= weight[best])) continue;
        const double nats = most[lag] / 2 - tuning.margin + std::log(weight[lag]);
        if (nats > lone.nats) lone = {nats, i, lag - (lag > 0), lag + 2}, best = lag;
        any = true;
      }
      // The window's sum, and the sum of its squares, by Chernoff's bound.
      const double usual = std::max(squares / end, 1.0);
      const double evidence = std::max(sum * sum / end, end * (usual - 1 - std::log(usual)));
      const double nats = evidence / 2 + std::log(share) - tuning.margin;
      if (any && nats > window.nats) window = {nats, i, 0, end};
    }
    found.insert(found.end(), {lone, window});
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const Proposal& a, const Proposal& b) { return a.nats > b.nats; });
  return slice(found, 0, count);
}

std::vector<double> quick_scores(const Responses& responses, const Terms& terms) {
  const Sheet values = responses.noise.weighed(responses.values);
  const Rows& rows = responses.fit->rows;
  std::vector<double> scores;
  for (const Term& term : terms) {
    const Grid sums = products(rows.at(term->features, term.lag), values, kSingle);
    const auto larger = [](double most, double sum) { return std::max(most, std::abs(sum)); };
    scores.push_back(std::accumulate(sums[0], sums[sums.rows], 0.0, larger) /
                     std::sqrt(rows.size()));
  }
  return scores;
}

}  // namespace causent::detail
