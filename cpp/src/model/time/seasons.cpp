#include <set>

#include "model/time/families.hpp"
#include "model/tuning.hpp"

namespace causent::detail {
namespace {

constexpr std::int64_t kNear = 16;  // whole periods that are tried, to each side of a line's
constexpr double kChance = 100;     // periods that have a line among their high harmonics by chance
constexpr double kMostWaves = 32;   // harmonics, however narrow a peak is

/// Returns about the squares that a wave explains of a series.
double explained_by(const Sheet& wave, const Series& values, std::size_t rows) {
  const Grid sums = products({values}, wave, kSingle);
  return 2 * (squared(sums[0][0]) + squared(sums[0][1])) / rows;
}

/// Returns the shortest whole period that has a line, and the one that explains most.
std::set<std::size_t> whole_periods(const Series& sums, double noise, const Ticks& ticks,
                                    double frequency) {
  const double slack = 1.0 / 3 / ticks.span, most = tuning.most_harmonics;  // a third of a cycle
  const std::int64_t longest = ticks.rows() / tuning.rows_a_level;
  std::pair<double, std::size_t> best{-HUGE_VAL, 0};
  std::set<std::size_t> found;
  const auto consider = [&](std::size_t period, double least) {
    const double explained = ticks.profile(sums, period).explained;
    if (explained >= least) best = std::max(best, {explained - 2 * period * noise, period});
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
    for (double period = first; period <= last; ++period) consider(period, 0);
    keep();
  }
  // A pulse has all harmonics alike, so its strongest line may be any of them. Some long period
  // holds any two lines, so it must explain more than two such would.
  const double least = 3 * explained_by(wave(frequency, ticks.span), sums, ticks.rows());
  const std::int64_t last = std::min<std::int64_t>(longest, std::sqrt(3 * kChance * ticks.span));
  for (std::int64_t period = 2; period <= last; ++period) {
    const double turns = period * frequency, off = turns - std::int64_t(turns + 0.5);
    if (turns <= most + 0.5 || !(std::abs(off) < slack * period)) continue;
    consider(period, least);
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
    if (line <= most && std::min(count, most) < period / 2) counts.insert(std::min(count, most));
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

Sheet harmonics_at(const Ticks& ticks, double frequency, std::size_t count) {
  Sheet first = wave(frequency, ticks.span);
  for (Series& one : first) one = ticks.by_row(one);
  return harmonics(first, count);
}

/// Offers the first `least` of some waves, twice as many, and so on. Returns how many then lead.
/// A harmonic has `width` of them, and needs the frequency as many times finer as its number.
std::size_t offer_waves(Contest& contest, const Ticks& ticks, const Sheet& waves, std::size_t width,
                        std::size_t least) {
  std::vector<std::size_t> counts;
  for (; least < waves.size(); least *= 2) counts.push_back(least);
  counts.push_back(waves.size());
  const auto naming = [&](std::size_t count) { return std::log(ticks.span * (count / width)); };
  return contest.offer(NestedFits(waves), counts, naming);
}

/// Returns the most harmonics that a line may have.
std::size_t room_for_harmonics(const Ticks& ticks, double frequency) {
  const double affordable = ticks.rows() / 2.0 / tuning.rows_a_column;
  return std::max(std::min({kMostWaves, 0.5 / frequency, affordable}), 1.0);
}

}  // namespace

double with_its_harmonics(const Series& values, const Ticks& ticks, double frequency) {
  const std::size_t count = std::min(room_for_harmonics(ticks, frequency), tuning.most_harmonics);
  constexpr double kStrong = 0.05, kLongest = 0.1;  // of the variance; and of a cycle, in one step
  constexpr double kSettled = 0.1;                  // nats; the first step must also beat chance
  constexpr int kSteps = 5;
  if (explained_by(harmonics_at(ticks, frequency, 1), values, ticks.rows()) <
      kStrong * energy(values))
    return frequency;
  for (int step = 0; step < kSteps; ++step) {
    const Sheet waves = harmonics_at(ticks, frequency, count);
    const NestedFits fits(waves);
    const std::vector<double> slopes = fits.slopes(values);
    std::vector<double> turned;
    for (std::size_t k = 1; k <= count; ++k)
      turned.insert(turned.end(), {k * slopes[2 * k - 1], k * -slopes[2 * k - 2]});
    Series change(ticks.rows());
    blend({}, waves, turned.data(), {change}, kSingle);
    update(change, product, ticks.growth);
    update(change, minus, fits.of(change, {waves.size()})[0]);
    const double size = energy(change), angle = sum(product, change, values) / (size + 1e-300);
    const double noise = mean_square(map(minus, values, fits.of(values, {waves.size()})[0]));
    const double nats = squared(angle) * size / (noise + tuning.predicted) / 2;
    if (!(nats > (step == 0 ? tuning.margin : kSettled))) break;
    frequency += within(angle / kTurn / ticks.deviation, kLongest / ticks.span);
  }
  return frequency;
}

Sheet offer_harmonics(Contest& contest, const Ticks& ticks, double frequency) {
  const std::size_t room = room_for_harmonics(ticks, frequency);
  Sheet waves = harmonics_at(ticks, frequency, std::min(room, tuning.most_harmonics)), terms;
  // A narrow peak has more harmonics, so they double for as long as that pays.
  for (std::size_t least = 2;; least = waves.size()) {
    const std::size_t count = offer_waves(contest, ticks, waves, 2, least);
    if (count == 0) return terms;
    if (count < waves.size() || count == 2 * room) return slice(waves, 0, 2 * count);
    terms = waves = harmonics_at(ticks, frequency, std::min(count, room));
  }
}

Sheet offer_growing(Contest& contest, const Ticks& ticks, double frequency) {
  const std::size_t most = (tuning.most_harmonics + 1) / 2;
  const Sheet plain =
      harmonics_at(ticks, frequency, std::min(room_for_harmonics(ticks, frequency), most));
  Sheet waves;
  for (std::size_t i = 0; i < plain.size(); i += 2) {
    append(waves, slice(plain, i, i + 2));
    append(waves, all_products(slice(plain, i, i + 2), {ticks.growth}));
  }
  return slice(waves, 0, 2 * offer_waves(contest, ticks, waves, 4, 4));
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
