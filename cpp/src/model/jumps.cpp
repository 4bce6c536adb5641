#include "model/jumps.hpp"

#include "model/table.hpp"
#include "model/tuning.hpp"

namespace causent::detail {
namespace {

/// A squared score, and the condition's greatest value below the leap.
struct Jump {
  double score = 0, value = 0;
};

/// `order` has the residual's rows by their `values`. The leap is sought between the means of some
/// rows each way, and gets a score only if that nears `bar`.
Jump best_jump(const Series& residual, double noise, const Sheet& axes, const Series& values,
               const std::vector<std::int32_t>& order, double bar) {
  const std::size_t count = order.size(), side = std::max(tuning.rows_a_level, count / 100);
  if (count < 2 * side) return {};
  const Shared<double> running(count + 1);
  double *const sums = running.room(), sum = sums[0] = 0;
  for (std::size_t i = 0; i < count; ++i) sums[i + 1] = sum += residual[order[i]];
  std::size_t middle = 0;
  double largest = 0;
  for (std::size_t i = side; i + side <= count; ++i) {
    const double leap = std::abs(sums[i + side] - 2 * sums[i] + sums[i - side]);
    if (leap > largest) largest = leap, middle = i;
  }
  if (!(largest * largest > bar * static_cast<double>(side) * noise)) return {};

  // The exact score of each step near the best, which allows for the axes.
  const std::size_t first = std::max<std::size_t>(middle - side, 1);
  const Series flags = constant(residual.size(), 0);
  for (std::size_t i = 0; i + 1 < first; ++i) flags.room()[order[i]] = 1;
  const Grid below = products({flags}, axes);
  Jump best;
  for (std::size_t cut = first; cut <= std::min(middle + side, count - 1); ++cut) {
    const std::size_t last = order[cut - 1];
    double energy = cut - static_cast<double>(cut) * cut / count;
    for (std::size_t a = 0; a < axes.size(); ++a) energy -= squared(below[0][a] += axes[a][last]);
    const double score = sums[cut] * sums[cut] / std::max(energy, 1.0) / noise;
    if (score > best.score && values[last] != values[order[cut]]) best = {score, values[last]};
  }
  return best;
}

}  // namespace

Jumps::Jumps(const Rows& rows, const Terms& terms) {
  std::vector<std::int32_t> places(rows.length, -1);
  for (std::size_t i = 0; i < rows.size(); ++i)
    places[rows.times[i]] = static_cast<std::int32_t>(i);
  for (const Term& term : terms) {
    values_.push_back(rows.at(term->values, term.lag));
    std::vector<std::int32_t>& order = orders_.emplace_back(rows.size() + 1);
    std::size_t count = 0;
    for (const std::int32_t time : term->ascending()) {
      const auto later = static_cast<std::size_t>(time + term.lag);
      if (later < rows.length) count += (order[count] = places[later]) >= 0;
    }
    order.resize(count);
  }
}

Series Jumps::plainest(const Series& residual, const Sheet& axes) const {
  const double noise = mean_square(residual) + tuning.rounding;
  const double bar = 2 * (std::log(residual.size()) + tuning.margin);
  double best = bar;
  Series flags;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const Jump jump = best_jump(residual, noise, axes, values_[i], orders_[i], bar);
    if (!(jump.score > best)) continue;
    best = jump.score;
    flags = map([=](double value) { return value <= jump.value ? 1.0 : 0.0; }, values_[i]);
  }
  return flags;
}

}  // namespace causent::detail
