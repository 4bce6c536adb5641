#include "model/scorer.hpp"

#include <numeric>

#include "model/p_values.hpp"
#include "model/products.hpp"
#include "model/tuning.hpp"

namespace causent::detail {

Scorer::Scorer(std::shared_ptr<const Responses> given, const Terms& partners, double allowance,
               std::size_t least)
    : responses(std::move(given)), fit(*responses->fit), allowance_(allowance), least_(least) {
  for (const Term& term : partners) factors.push_back(fit.rows.at(term->shapes[0], term.lag));
  if (!partners.empty()) waves = fit.rows.at(slice(partners[0]->shapes, 1), partners[0].lag);
  // The spread is a factor too, since a link may act only in the rows that weigh least.
  if (const Series& weights = responses->noise.weights) {
    const double lightest = *std::min_element(weights.begin(), weights.end());
    factors.push_back(map([=](double weight) { return squared(lightest / weight); }, weights));
  }
}

std::pair<Sheet, Layout> Scorer::features_of(const Term& term) const {
  Sheet features = fit.rows.at(term->features, term.lag);
  const Sheet shapes =
      term->timed || factors.empty() ? slice(features, 0, 3) : fit.rows.at(term->shapes, term.lag);
  const Layout layout{features.size(), factors.size(), (shapes.size() - 1) * waves.size()};
  append(features, all_products({shapes[0]}, factors));
  append(features, all_products(slice(shapes, 1), waves));
  return {without_gaps(responses->left(std::move(features)), term), layout};
}

Sheet Scorer::without_gaps(Sheet features, const Term& term) const {
  const Rows& rows = fit.rows;
  if (!term->missing && term.lag <= rows.shallowest) return features;
  Series present = constant(rows.size(), 1);
  for (const Rows::Run& run : rows.runs)
    std::fill_n(present.room() + run.place, run.short_of(term.lag), 0);
  bool gaps = false;
  if (term->missing) {
    const Shared<bool> missing = rows.at(term->missing, term.lag);
    gaps = std::count(missing.begin(), missing.end(), true) > 0;
    present = map([](double deep, bool gap) { return gap ? 0 : deep; }, present, missing);
  }
  const double count = sum(same, present);
  if (count == rows.size()) return features;
  if (count < least_ || count == 0) return Sheet(features.size(), constant(rows.size(), 0));
  for (Series& feature : features) {
    if (gaps) {  // that a value is missing tells nothing here
      if (const Series& weights = responses->noise.weights)
        feature = map(std::divides<>(), feature, weights);
      const double middle = sum(product, feature, present) / count;
      feature = map([=](double value) { return value - middle; }, feature);
    }
    feature = map(product, feature, present);
  }
  return gaps ? responses->left(std::move(features)) : features;
}

Scores Scorer::of_means(Sheet features) const {
  return scores_of(std::move(features), *responses, responses->means);
}

// The tests of single columns are joined with those of windows of lags: all, and their sum.
Verdict Scorer::score(const Candidate& candidate) const {
  const std::vector<double>& weights = candidate.weights;
  const std::size_t width = candidate.width(), means = responses->means;
  const double all = std::accumulate(weights.begin(), weights.end(), 0.0);
  Joined singles;
  Sheet lines;
  std::size_t best = 0;
  double least = HUGE_VAL;
  for (const Term& term : candidate.terms) {
    const std::size_t lag = lines.size() / width;
    auto [features, layout] = features_of(term);
    lines.push_back(features[0]);
    const Scores scores = scores_of(std::move(features), *responses, responses->values.size());
    const double log_p = nested_log_p(scores, layout, means, fit.rows.size(), term->labels);
    singles.add(log_p, weights[lag]);
    if (const double bound = log_p - std::log(weights[lag]); bound < least)
      least = bound, best = lag;
  }

  double log_p = singles.log_p();
  std::vector<std::size_t> ends = window_ends(weights.size());
  while (!ends.empty() && ends.back() * width >= fit.freedom / 3) ends.pop_back();
  std::size_t shown = 0;
  if (lines.size() > 1 && !ends.empty()) {
    const Scores together = of_means(slice(lines, 0, ends.back() * width));
    Joined joined;
    joined.add(log_p, tuning.windows[0]);
    Sheet sums = slice(lines, 0, width);
    std::size_t lag = 0;
    least = log_p - tuning.margin;
    for (const std::size_t end : ends) {
      double share = 0;
      for (; lag < end; share += weights[lag++] / all) {
        for (std::size_t c = 0; lag > 0 && c < width; ++c)
          sums[c] = map(std::plus<>(), sums[c], lines[lag * width + c]);
      }
      const double apart = together.test(0, end * width, 0, means).log_p();
      const double summed = of_means(sums).test(0, width, 0, means).log_p();
      joined.add(apart, tuning.windows[1] * share);
      joined.add(summed, tuning.windows[2] * share);
      if (std::min(apart, summed) < least) least = std::min(apart, summed), shown = end;
    }
    log_p = joined.log_p();
  }

  if (const Term& first = candidate.terms[0]; first->state && candidate.state_width > 0) {
    const Series state = fit.rows.at(first->state, first.lag);
    Scores::Test test = of_means(responses->left({state})).test(0, 1, 0, means);
    test.statistic /= squared(candidate.state_width);
    log_p = with_state(log_p, test.log_p());
  }

  lines.resize(shown * width);
  lines.push_back(responses->values[0]);
  Grid window = products(lines, lines);
  for (std::size_t i = 0; i < window.rows * window.cols; ++i) window.data[i] /= fit.rows.size();
  return {allowed(log_p, std::min(all, 1.0)), std::min(all, 1.0), best, std::move(window)};
}

std::tuple<double, std::size_t, std::size_t> Scorer::best_product(
    const Terms& terms, const std::vector<double>& weights, std::size_t held, bool many) const {
  std::vector<Factor> all;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    double weight = weights[i] * tuning.straight_product;
    for (const Series& shape :
         fit.rows.at(terms[i]->shapes, terms[i].lag, many && i >= held ? 1 : 3))
      all.push_back({shape, i, std::exchange(weight, weights[i]), terms[i].lag, i < held});
  }
  const std::size_t count = responses->values.size();
  const Sheet values = slice(responses->values, 0, many ? responses->means : count);
  const std::optional<Product> best = likeliest_product(all, responses->noise.weighed(values));
  if (!best) return {0, 0, 0};
  const Factor &one = all[best->first], &other = all[best->second];
  const Scores scores =
      scores_of(responses->left({map(product, one.shape, other.shape)}), *responses, count);
  const double score = std::sqrt(*std::max_element(scores[0], scores[1]));
  const double log_p = log_chi_square(squared(std::max(score - allowance_, 0.0)), 1);
  return {std::min(log_p - best->log_share, 0.0), one.owner, other.owner};
}

double Scorer::allowed(double log_p, double covered) const {
  log_p = std::min(log_p - std::log(covered + (1 - covered) * std::exp(log_p) + 1e-300), 0.0);
  if (allowance_ == 0) return log_p;
  // The last term keeps the order of those that it takes to zero.
  return -squared(std::max(std::sqrt(-2 * log_p) - allowance_, 0.0)) / 2 + log_p / 1000;
}

std::vector<std::size_t> window_ends(std::size_t lags) {
  std::vector<std::size_t> ends;
  for (std::size_t end = tuning.short_lag; end < lags; end *= 2) ends.push_back(end);
  ends.push_back(lags);
  return ends;
}

}  // namespace causent::detail
