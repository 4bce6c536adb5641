#include "model/time/families.hpp"
#include "model/time/segments.hpp"
#include "model/tuning.hpp"

namespace causent::detail {

std::vector<std::int64_t> offer_steps(Contest& contest, const Times& times) {
  constexpr std::size_t kMostSteps = 100;
  const std::size_t most = std::min(times.size() / tuning.rows_a_column / 2, kMostSteps);
  Segments segments(contest.values(), times, tuning.rows_a_level, most);
  const double choices = segments.choices();
  const std::vector<std::size_t> counts = growing(std::min(most, segments.cuts()));
  std::vector<std::int64_t> best;
  for (auto count = counts.rbegin(); count != counts.rend(); ++count) {
    auto [fit, starts] = segments.merge(*count, with_spares(*count));
    if (contest.offer({fit, double(*count), *count * std::log(choices / *count)}))
      best = std::move(starts);
  }
  return best;
}

}  // namespace causent::detail
