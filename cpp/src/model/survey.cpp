#include "model/survey.hpp"

#include <numeric>

#include "model/p_values.hpp"
#include "model/tuning.hpp"
#include "model/whitening.hpp"

namespace causent::detail {
namespace {

constexpr std::size_t kInnovation = Digest::kInnovation, kLine = Digest::kLine;
constexpr std::size_t kWaved = 5;  // features that stand in for a source's waves
constexpr double kShared = 0.25;   // where the conditions leave less of a line, it is in doubt

std::size_t state_row() { return kLine + tuning.features; }

/// Normal scores of some rows of the columns' digests against some series, at each lag. A row
/// counts only where its past reaches the lag.
class LaggedScores {
 public:
  LaggedScores(const Survey& survey, std::size_t first, std::size_t end, const Sheet& series)
      : first_(first), depth_(end - first), lags_(survey.lags.size()), scores_(0, 0) {
    std::vector<const Digest*> digests;
    Starts<const float> present;
    for (const auto& source : survey.sources) {
      for (const auto& column : source) {
        const Digest& digest = *digests.emplace_back(&column->digest());
        for (std::size_t row = first; row < end; ++row) {
          places_.push_back(digest.has(row) ? present.size() + 1 : 0);
          if (digest.has(row)) present.push_back(digest.rows[row].begin());
        }
      }
    }
    scores_ = Grid(present.size() + 1, series.size() * lags_);
    if (series.empty()) return;
    multiply(present, series, survey.scorer.fit.rows, survey.lags);
    for (std::size_t i = 0; i < digests.size(); ++i) blend_rows(*digests[i], &places_[i * depth_]);
  }

  double operator()(std::size_t column, std::size_t row, std::size_t series,
                    std::size_t lag) const {
    return scores_[places_[column * depth_ + row - first_]][series * lags_ + lag];
  }

 private:
  void blend_rows(const Digest& digest, const std::size_t* places) {
    for (std::size_t row = depth_; row-- > 0;) {
      if (places[row] == 0) continue;
      const double* const slopes = digest.blends[first_ + row] + first_;
      double* const own = scores_[places[row]];
      for (std::size_t j = 0; j < scores_.cols; ++j) own[j] *= slopes[row];
      for (std::size_t other = 0; other < row; ++other) {
        for (std::size_t j = 0; j < scores_.cols; ++j)
          own[j] += slopes[other] * scores_[places[other]][j];
      }
    }
  }

  // The series are moved, and not the sources, which are many more.
  void multiply(Starts<const float> sources, const Sheet& series, const Rows& rows,
                const std::vector<std::int64_t>& lags) {
    constexpr std::size_t kChunk = 1024;  // times
    const Shared<float> room(scores_.cols * kChunk);
    const Table<float> moved{room.room(), scores_.cols, kChunk};
    std::vector<double> energies(moved.rows, tuning.rounding);
    const auto place = [&](std::int64_t time) -> std::size_t {
      return std::lower_bound(rows.times.begin(), rows.times.end(), time) - rows.times.begin();
    };
    for (std::size_t first = 0; first < rows.length; first += kChunk) {
      const std::size_t size = std::min(kChunk, rows.length - first);
      std::fill(moved[0], moved[moved.rows], 0.0F);
      for (std::size_t l = 0; l < lags_; ++l) {
        const std::int64_t lag = lags[l], begin = static_cast<std::int64_t>(first) + lag;
        const std::size_t last = place(begin + static_cast<std::int64_t>(size));
        for (std::size_t i = place(begin), end; i < last; i = end + (end == i)) {
          for (end = i; end < last && rows.depth[end] >= lag &&
                        rows.times[end] - rows.times[i] == std::int64_t(end - i);)
            ++end;
          for (std::size_t r = 0; end > i && r < series.size(); ++r)
            fill(moved[r * lags_ + l] + (rows.times[i] - begin), end - i, same,
                 series[r].begin() + i);
        }
      }
      for (std::size_t j = 0; j < moved.rows; ++j)
        energies[j] += total(size, [one = moved[j]](std::size_t t) { return one[t] * one[t]; });
      kernels().tables.add_products[kSingle]({sources, moved.starts(), size, false, scores_[1]});
      for (const float*& source : sources) source += size;
    }
    for (double& energy : energies) energy = 1 / std::sqrt(energy);
    for (std::size_t i = 1; i < scores_.rows; ++i) {
      for (std::size_t j = 0; j < scores_.cols; ++j) scores_[i][j] *= energies[j];
    }
  }

  std::size_t first_, depth_, lags_;
  std::vector<std::size_t> places_;  ///< in `scores_`, whose first row is 0, for what is absent
  Grid scores_;
};

Sheet weighed_values(const Responses& responses) {
  Sheet values;
  for (std::size_t r = 0; r < responses.values.size(); ++r)
    values.push_back(scaled(responses.values[r], 1 / std::sqrt(1 + responses.floors[r])));
  return responses.noise.weighed(std::move(values));
}

/// The scores that the screen needs of every column.
class Screen {
 public:
  explicit Screen(const Survey& survey)
      : Screen(survey, survey.scorer, weighed_values(*survey.scorer.responses)) {}

  /// Returns a column's log p-value over the lags that have a weight, and whether it is in doubt.
  std::pair<double, bool> of(std::size_t place, const Source& column,
                             const std::vector<double>& weights) const {
    const std::size_t means = scorer_.responses->means, state = state_row();
    Joined singles;
    std::vector<double> sums(means);
    double squares = 0;
    std::size_t used = 0;
    bool doubtful = false;
    for (std::size_t lag = 0; lag < weights.size(); ++lag) {
      if (!(weights[lag] > 0)) continue;
      ++used;
      doubtful |= kept(place, lag) < kShared;
      singles.add(single(place, column, lag), weights[lag]);
      for (std::size_t r = 0; r < means; ++r) {
        sums[r] += own_(place, kInnovation, r, lag);
        squares += squared(own_(place, kInnovation, r, lag));
      }
    }
    double log_p = singles.log_p();
    if (weights.size() > 1 && used > 0) {
      Joined all;
      all.add(log_p, tuning.windows[0]);
      all.add(log_chi_square(squares, means * used), tuning.windows[1]);
      all.add(log_chi_square(std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0) / used,
                             means),
              tuning.windows[2]);
      log_p = all.log_p();
    }
    if (column.digest().has(state) && used == weights.size()) {
      double statistic = 0;
      for (std::size_t r = 0; r < means; ++r) statistic += squared(own_(place, state, r, 0));
      log_p =
          with_state(log_p, log_chi_square(statistic / std::max(kept(place, 0), kShared), means));
    }
    return {log_p, doubtful};
  }

 private:
  Screen(const Survey& survey, const Scorer& scorer, const Sheet& values)
      : scorer_(scorer),
        own_(survey, 0, state_row() + 1, values),
        axes_(survey, kLine, kLine + 1,
              scorer.responses->noise.weighed(scorer.responses->noise.projection.axes())),
        lines_(survey, kLine, kLine + 1, all_products(scorer.factors, values)),
        waves_(survey, kLine, kLine + waved(), all_products(scorer.waves, values)) {}

  static std::size_t waved() { return std::min(kWaved, tuning.features); }

  /// The share of a column's line that the conditions leave.
  double kept(std::size_t place, std::size_t lag) const {
    double explained = 0;
    for (std::size_t a = scorer_.responses->noise.projection.size(); a-- > 0;)
      explained += squared(axes_(place, kLine, a, lag));
    return std::max(1 - explained / scorer_.fit.rows.size(), tuning.rounding);
  }

  double single(std::size_t place, const Source& column, std::size_t lag) const {
    const std::size_t many = scorer_.responses->values.size(), waves = scorer_.waves.size();
    const Layout layout{tuning.features, scorer_.factors.size(), waved() * waves};
    Scores scores(layout.own + layout.lines + layout.waves, many);
    const Digest& digest = column.digest();
    std::size_t feature = 0;
    const auto add = [&](const LaggedScores& table, std::size_t row, std::size_t factor,
                         double share) {
      for (std::size_t r = 0; r < many; ++r)
        scores[feature][r] = squared(table(place, row, factor * many + r, lag)) / share;
      scores.live[feature++] = digest.has(row);
    };
    const double share = kept(place, lag);
    for (std::size_t i = 0; i < layout.own; ++i)
      add(own_, kLine + i, 0, i ? std::max(share, kShared) : share);
    for (std::size_t i = 0; i < layout.lines; ++i) add(lines_, kLine, i, 1);
    for (std::size_t i = 0; i < layout.waves; ++i) add(waves_, kLine + i / waves, i % waves, 1);
    return nested_log_p(scores, layout, scorer_.responses->means, scorer_.fit.rows.size(),
                        column.labels);
  }

  const Scorer& scorer_;
  LaggedScores own_, axes_, lines_, waves_;
};

}  // namespace

std::vector<double> Survey::screen(double level) const {
  const Screen scores(*this);
  std::vector<double> found;
  std::vector<double> shares(lags.size());
  std::size_t place = 0;
  for (const auto& source : sources) {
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
  const std::size_t depth = std::min(coarse ? kLine + kWaved : SIZE_MAX, state_row());
  const LaggedScores own(*this, 0, depth, values), products(*this, 0, kLine + 2, multiplied);
  const auto nats_at = [&](std::size_t place, std::size_t lag) {
    double most = 0;
    for (std::size_t row = 0; row < depth; ++row) {
      for (std::size_t r = 0; r < values.size(); ++r) {  // weak links are mostly straight
        const double lead = row <= kLine && r == 0 ? 2 * tuning.margin : 0;
        most = std::max(most, squared(own(place, row, r, lag)) + lead);
      }
      for (std::size_t i = 0; row < kLine + 2 && i < multiplied.size(); ++i)
        most = std::max(most, squared(products(place, row, i, lag)));
    }
    return most / 2 - tuning.margin;
  };

  std::vector<Proposal> found;
  const std::vector<std::size_t> ends = window_ends(lags.size());
  std::size_t first = 0;
  for (std::size_t i = 0; i < sources.size(); first += sources[i++].size()) {
    const double* const weight = weights[i];
    const bool* const open = free[i];
    Proposal lone{-HUGE_VAL, i, 0, 0}, window = lone;
    double sum = 0, squares = 0;
    std::size_t lag = 0;
    bool any = false;
    for (const std::size_t end : ends) {
      double share = 0;
      for (; lag < end; ++lag) {
        const double score = own(first, kInnovation, 0, lag);
        sum += score, squares += score * score, share += weight[lag], any |= open[lag];
        for (std::size_t place = first; open[lag] && place < first + sources[i].size(); ++place) {
          const double nats = nats_at(place, lag) + std::log(weight[lag]);
          if (nats > lone.nats) lone = {nats, i, lag - (lag > 0), lag + 2};
        }
      }
      // The window's sum, and the sum of its squares, by Chernoff's bound.
      const double usual = std::max(squares / end, 1.0);
      const double evidence = std::max(sum * sum / end, end * (usual - 1 - std::log(usual)));
      const double nats = evidence / 2 + std::log(share) - tuning.margin;
      if (any && nats > window.nats) window = {nats, i, 0, end};
    }
    append(found, {lone, window});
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

std::vector<double> joint_scores(const Responses& responses, const Terms& terms) {
  const Fit& fit = *responses.fit;
  const std::size_t count = terms.size();
  Sheet lines;
  for (const Term& term : terms) lines.push_back(fit.rows.at(term->features[0], term.lag));
  lines = responses.left(std::move(lines));
  const double ridge = tuning.predicted * fit.rows.size();
  const auto whitened = [&](Precision precision, double least) {
    const Grid gram = products(lines, lines, precision);
    for (std::size_t i = 0; i < count; ++i) gram[i][i] += ridge;
    return Whitening(gram, least, true);
  };
  // Single precision serves, unless the earlier ones leave little of some line.
  Whitening whitening = whitened(kSingle, 1e-2 * fit.rows.size());
  if (whitening.kept.size() < count) whitening = whitened(kDouble, 0);
  const Grid sums = products({responses.values[0]}, lines);
  std::vector<double> scores(count);
  if (whitening.kept.size() < count) return scores;
  whitening.solve(sums.data, count, scores.data());
  const double explained = std::inner_product(scores.begin(), scores.end(), sums.data, 0.0);
  const double noise =
      std::max(energy(responses.values[0]) - explained, ridge) / (fit.freedom - count);
  const std::vector<double> variances = whitening.variances();
  for (std::size_t i = 0; i < count; ++i)
    scores[i] = std::abs(scores[i]) / std::sqrt(variances[i] * noise);
  return scores;
}

}  // namespace causent::detail
