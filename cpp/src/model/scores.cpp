#include "model/scores.hpp"

#include <cmath>

#include "model/autoregression.hpp"
#include "model/projection.hpp"

namespace causent::detail {
namespace {

double squared(double value) { return value * value; }

/// Returns how far a response's memory widens each axis's variance, by Bartlett's formula.
std::vector<double> widenings(Table<const double> axes, const double* memory, std::size_t most) {
  std::vector<double> factors(axes.rows, 1);
  while (most > 0 && memory[most] == 0) --most;
  if (most == 0) return factors;
  const Scratch filtered(axes.rows, axes.cols);
  recurse(axes, {memory + 1, 1, most}, filtered);
  for (std::size_t a = 0; a < axes.rows; ++a)
    factors[a] = std::max(memory[0] * dot(filtered[a], filtered[a], axes.cols), 1.0);
  return factors;
}

/// The deviance of a Poisson count with the sum's variance and size of jumps. A sandwich would not
/// do: it grows with the coincidences of rare events, and so hides them.
double deviance(const double* axis, double sum, Table<const double> expected, double floor) {
  const double *squares = expected[0], *cubes = expected[1];
  const double second =
      total(expected.cols, [=](std::size_t t) { return squared(axis[t]) * squares[t]; });
  const double third = total(expected.cols, [=](std::size_t t) {
    return squared(axis[t]) * std::abs(axis[t]) * cubes[t];
  });
  const double variance = std::max(second, 1.0) + floor, jump = std::max(third / variance, 1e-6);
  const double excess = std::abs(sum) * jump / variance;
  return 2 * variance / squared(jump) * ((1 + excess) * std::log1p(excess) - excess);
}

}  // namespace

// The variance is the larger of the classical and the sandwich one, both of what the feature
// leaves. Student's t, with the rows that the feature rests on, is mapped to a normal score.
void Responses::score(Table<const double> features, double least, Table<double> out,
                      bool* live) const {
  const Whitening whitening(features, least, true);
  const Scratch axes(whitening.kept().size(), features.cols);
  whitening.write(axes.starts<double>());
  const std::vector<double> unbiased = products(axes.starts(), corrected.starts(), axes.cols);
  std::fill_n(out.data, out.rows * out.cols, 0.0);
  std::fill_n(live, features.rows, false);
  for (const std::size_t feature : whitening.kept()) live[feature] = true;

  const double rest = std::max(freedom - 1, 1.0);
  for (std::size_t r = 0; r < values.rows; ++r) {
    const std::vector<double> widening = widenings(axes, memories[r], memories.cols - 1);
    for (std::size_t a = 0; a < axes.rows; ++a) {
      auto [sum, sandwich, cubes, fourth] =
          kernels().tables.score_sums(axes[a], values[r], squares[r], axes.cols);
      sandwich += sum * (sum * fourth - 2 * cubes);
      sandwich /= squared(std::max(1 - fourth, 1e-3));
      const double classical = (freedom - sum * sum) / rest;
      const double variance = std::max({classical, sandwich, 0.0}) * widening[a] + floors[r];
      if (corrected.rows) {  // a sum counts as far as it holds with and without the correction
        const double other = unbiased[a * values.rows + r];
        sum = std::min(std::max(sum, std::min(other, 0.0)), std::max(other, 0.0));
      }
      const double rows = std::min(std::max(3 / fourth - 2, 1.0), rest);
      // Wallace's (1959) approximation, which keeps its accuracy far into the tail.
      double score = rows * std::log1p(sum * sum / variance / rows);
      score *= squared((8 * rows + 1) / (8 * rows + 3));
      const std::size_t feature = whitening.kept()[a];
      if (expected.rows && feature == 0 && r == 0) {
        score =
            std::max(score, deviance(axes[a], sum / std::sqrt(widening[a]), expected, floors[0]));
      }
      out[feature][r] = score;
    }
  }
}

}  // namespace causent::detail
