#include "model/scores.hpp"

#include "model/autoregression.hpp"
#include "model/p_values.hpp"
#include "model/tuning.hpp"
#include "model/whitening.hpp"

namespace causent::detail {
namespace {

/// Returns how far a response's memory widens each axis's variance, by Bartlett's formula.
std::vector<double> widenings(const Sheet& axes, const std::vector<double>& memory) {
  std::vector<double> factors(axes.size(), 1);
  if (memory.empty()) return factors;
  const Sheet filtered = recurse(axes, {&memory[1], 1, memory.size() - 1});
  for (std::size_t a = 0; a < axes.size(); ++a)
    factors[a] = std::max(memory[0] * energy(filtered[a]), 1.0);
  return factors;
}

/// The deviance of a Poisson count with the sum's variance and size of jumps. A sandwich would not
/// do: it grows with the coincidences of rare events, and so hides them.
double deviance(const Series& axis, double count, const Sheet& expected, double floor) {
  const double second =
      sum([](double q, double square) { return q * q * square; }, axis, expected[0]);
  const double third =
      sum([](double q, double cube) { return q * q * std::abs(q) * cube; }, axis, expected[1]);
  const double variance = std::max(second, 1.0) + floor, jump = std::max(third / variance, 1e-6);
  const double excess = std::abs(count) * jump / variance;
  return 2 * variance / squared(jump) * ((1 + excess) * std::log1p(excess) - excess);
}

}  // namespace

Scores::Test Scores::test(std::size_t first, std::size_t end, std::size_t from,
                          std::size_t to) const {
  Test all{0, 0};
  for (std::size_t feature = first; feature < end; ++feature) {
    for (std::size_t r = from; r < to; ++r) all.statistic += (*this)[feature][r];
    all.freedom += live[feature] * (to - from);
  }
  return all;
}

double Scores::Test::log_p() const { return log_chi_square(statistic, freedom); }

// The variance is the larger of the classical and the sandwich one, both of what the feature
// leaves. Student's t, with the rows that the feature rests on, is mapped to a normal score.
Scores scores_of(Sheet axes, const Responses& responses, std::size_t count) {
  Scores scores(axes.size(), count);
  const std::vector<std::size_t> kept = orthonormalise(axes).kept;
  for (const std::size_t feature : kept) scores.live[feature] = true;
  const Grid unbiased = products(axes, slice(responses.corrected, 0, count), kSingle);

  const double freedom = responses.noise.freedom, rest = std::max(freedom - 1, 1.0);
  for (std::size_t r = 0; r < count; ++r) {
    const std::vector<double> widening = widenings(axes, responses.memories[r]);
    for (std::size_t a = 0; a < axes.size(); ++a) {
      auto [sum, sandwich, cubes, fourth] =
          kernels().tables.score_sums(axes[a].begin(), responses.values[r].begin(),
                                      responses.squares[r].begin(), axes[a].size());
      sandwich += sum * (sum * fourth - 2 * cubes);
      sandwich /= squared(std::max(1 - fourth, 1e-3));
      const double classical = (freedom - sum * sum) / rest;
      const double variance =
          std::max({classical, sandwich, 0.0}) * widening[a] + responses.floors[r];
      if (unbiased.cols) {  // a sum counts as far as it holds with and without the correction
        sum = std::clamp(sum, std::min(unbiased[a][r], 0.0), std::max(unbiased[a][r], 0.0));
      }
      const double rows = std::min(std::max(3 / fourth - 2, 1.0), rest);
      // Wallace's (1959) approximation, which keeps its accuracy far into the tail.
      double score = rows * std::log1p(sum * sum / variance / rows);
      score *= squared((8 * rows + 1) / (8 * rows + 3));
      if (!responses.expected.empty() && kept[a] == 0 && r == 0) {
        score = std::max(score, deviance(axes[a], sum / std::sqrt(widening[a]), responses.expected,
                                         responses.floors[0]));
      }
      scores[kept[a]][r] = score;
    }
  }
  return scores;
}

double nested_log_p(const Scores& scores, Layout layout, std::size_t means, std::size_t rows,
                    bool labels) {
  const double curves = squared(std::min(1.0, rows / tuning.rows_for_curves));
  Joined joined;
  Scores::Test last{0, 0};  // with few features, several tests are the same
  double log_p = 0;
  for (std::size_t k = 0; k < tuning.tests.size(); ++k) {
    const NestedTest& part = tuning.tests[k];
    const std::size_t first = part.of_products ? layout.own : 0;
    const std::size_t count = part.of_products ? layout.lines + (part.count > 1) * layout.waves
                                               : std::min(part.count, layout.own);
    const Scores::Test test = scores.test(first, first + count, part.of_shape * means,
                                          part.of_shape ? scores.cols : means);
    const double first_label = labels && k < 3 ? 0.1 : 1;  // no label comes first
    if (test.freedom == 0) continue;
    if (test.statistic != last.statistic || test.freedom != last.freedom)
      last = test, log_p = test.log_p();
    joined.add(log_p, part.weight * (k ? curves : 1) * first_label);
  }
  return joined.log_p();
}

}  // namespace causent::detail
