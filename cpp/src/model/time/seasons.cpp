#include <set>

#include "model/time/families.hpp"
#include "model/tuning.hpp"

namespace causent::detail {
namespace {

constexpr std::int64_t kNear = 16;  // whole periods that are tried, to each side of a line's
constexpr double kChance = 100;     // periods that have a line among their high harmonics by chance

/// Returns the shortest whole period that has a line, and the one that explains most.
std::set<std::size_t> whole_periods(const Series& sums, double noise, const Ticks& ticks,
                                    double frequency) {
  const double slack = 1.0 / 3 / ticks.span, most = tuning.most_harmonics;  // a third of a cycle
  const std::int64_t longest = ticks.rows() / tuning.rows_a_level;
  std::pair<double, std::size_t> best{-HUGE_VAL, 0};
  std::set<std::size_t> found;
  const auto consider = [&](std::size_t period) {
    best = std::max(best, {ticks.profile(sums, period).explained - 2 * period * noise, period});
  };
  const auto keep = [&] {
    if (found.empty() && best.second) found.insert(best.second);
  };
  for (double harmonic = 1; harmonic <= std::min(most, longest * (frequency + slack)); ++harmonic) {
    const double nearest = std::nearbyint(harmonic / frequency);
    const double first =
        std::max({nearest - kNear, std::floor(harmonic / (frequency + slack)) + 1, 2.0});
    const double last =
        std::min({nearest + kNear, std::ceil(harmonic / (frequency - slack)) - 1, double(longest)});
    for (double period = first; period <= last; ++period) consider(period);
    keep();
  }
  // A pulse has all harmonics alike, so its strongest line may be any of them.
  const std::int64_t last = std::min<std::int64_t>(longest, std::sqrt(3 * kChance * ticks.span));
  for (std::int64_t period = 2; period <= last; ++period) {
    const double turns = period * frequency, off = turns - std::int64_t(turns + 0.5);
    if (turns <= most + 0.5 || !(std::abs(off) < slack * period)) continue;
    consider(period);
    keep();
  }
  if (best.second) found.insert(best.second);
  return found;
}

/// Offers a profile's first harmonics, which are cheaper and give the same terms; and all of it.
bool offer_profile(Contest& contest, const Ticks& ticks, const Series& means, std::size_t line) {
  const std::size_t period = means.size(), most = 9 * tuning.most_harmonics;
  std::set<std::size_t> counts;
  for (const std::size_t count : {line, 3 * line, 9 * line}) {
    if (std::min(count, most) < period / 2) counts.insert(std::min(count, most));
  }
  bool leads = false;
  const auto offer = [&](const Series& profile, std::size_t numbers) {
    const double naming = std::log(period) + tuning.margin;
    leads |= contest.offer({ticks.repeated(profile), double(numbers), naming});
  };
  if (!counts.empty()) {
    const Sheet waves = harmonics(wave(1.0 / period, period), *counts.rbegin());
    const Grid slopes = products({scaled(means, 2.0 / period)}, waves, kSingle);
    for (const std::size_t count : counts) {
      const Series smooth = constant(period, mean(means));
      blend({smooth}, slice(waves, 0, 2 * count), slopes.data, {smooth}, kSingle);
      offer(smooth, 2 * count);
    }
  }
  offer(means, period - 1);
  return leads;
}

}  // namespace

Sheet offer_harmonics(Contest& contest, const Ticks& ticks, double frequency) {
  const double affordable = ticks.rows() / 2.0 / tuning.rows_a_column;
  const std::size_t most =
      std::max(std::min({double(tuning.most_harmonics), 0.5 / frequency, affordable}), 1.0);
  Sheet first = wave(frequency, ticks.span), grown, terms;
  for (Series& one : first) one = ticks.by_row(one);
  const Sheet plain = harmonics(first, most);
  for (std::size_t i = 0; i < std::min(most, (tuning.most_harmonics + 1) / 2); ++i) {
    append(grown, slice(plain, 2 * i, 2 * i + 2));
    append(grown, all_products(slice(plain, 2 * i, 2 * i + 2), {ticks.growth}));
  }
  const auto offer = [&](const Sheet& basis, std::size_t width) {
    std::vector<std::size_t> counts;
    for (; width < basis.size(); width *= 2) counts.push_back(width);
    counts.push_back(basis.size());
    const auto naming = [&](std::size_t) { return std::log(ticks.span); };
    if (const std::size_t count = contest.offer(NestedFits(basis), counts, naming))
      terms = slice(basis, 0, 2 * count);
  };
  offer(plain, 2), offer(grown, 4);
  return terms;
}

std::size_t offer_profiles(Contest& contest, const Ticks& ticks, double frequency) {
  const Series sums = ticks.by_time(contest.values());
  std::size_t best = 0;
  for (const std::size_t period :
       whole_periods(sums, mean_square(contest.values()), ticks, frequency)) {
    const std::size_t line = std::max(std::lround(period * frequency), 1L);
    if (offer_profile(contest, ticks, ticks.profile(sums, period).means, line)) best = period;
  }
  return best;
}

}  // namespace causent::detail
