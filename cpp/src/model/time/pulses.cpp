#include <numeric>
#include <queue>

#include "model/time/families.hpp"
#include "model/tuning.hpp"

namespace causent::detail {
namespace {

constexpr std::size_t kShocks = 16;  // the largest, among which a schedule is sought

/// Returns their times, in order.
std::vector<std::int64_t> largest(const Series& shocks, const Times& times) {
  using Shock = std::pair<float, std::int64_t>;
  std::priority_queue<Shock, std::vector<Shock>, std::greater<>> kept;
  float least = -1;
  for (std::size_t row = 0; row < shocks.size(); ++row) {
    if (!(std::abs(shocks[row]) > least)) continue;
    kept.emplace(std::abs(shocks[row]), times[row]);
    if (kept.size() > kShocks) kept.pop(), least = kept.top().first;
  }
  std::vector<std::int64_t> found;
  for (; !kept.empty(); kept.pop()) found.push_back(kept.top().second);
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace

std::size_t pulse_period(const Series& shocks, const Ticks& ticks) {
  const std::vector<std::int64_t> times = largest(shocks, ticks.times);
  std::vector<std::uint64_t> divisors;
  double triples = 0;
  for (std::size_t c = 0; c < times.size(); ++c) {
    for (std::size_t b = 0; b < c; ++b) {
      for (std::size_t a = 0; a < b; ++a, ++triples) {
        const std::uint64_t early = times[b] - times[a], late = times[c] - times[b];
        // A shorter period has no line that a season could not explain.
        if (std::min(early, late) <= 2 * tuning.most_harmonics) continue;
        const std::uint64_t divisor = std::gcd(early, late);
        if (divisor > 2 * tuning.most_harmonics &&
            divisor < ticks.span / (tuning.rows_a_level - 1.0))
          divisors.push_back(divisor);
      }
    }
  }
  if (divisors.size() < tuning.rows_a_level) return 0;
  std::sort(divisors.begin(), divisors.end());
  std::size_t best = 0;
  double most = 2 * (std::log(ticks.span) + tuning.margin);
  for (const std::uint64_t period : divisors) {
    const auto [first, end] = std::equal_range(divisors.begin(), divisors.end(), period);
    // Two numbers have a greatest common divisor g with a chance of 6 / (pi g)^2.
    const double count = end - first, chance = 6 / squared(kTurn / 2 * period);
    const double surprise = count * std::log(count / triples / chance);
    if (surprise > most) most = surprise, best = period;
  }
  return best < ticks.rows() ? best : 0;
}

}  // namespace causent::detail
