#include <complex>
#include <numeric>

#include "model/time/families.hpp"
#include "model/tuning.hpp"

namespace causent::detail {
namespace {

using Numbers = std::vector<double>;

constexpr std::size_t kWindows = 8;  // side by side; there are also those halfway between
constexpr double kLeap = 8;          // cycles a window; a line that mostly swerves by more is noise
constexpr double kSwerve = 0.75;     // of its usual cycles, likewise, as red noise's slowest lines
constexpr std::size_t kKnots = 64;   // a window, at which the phase is mended
const std::vector<std::size_t> kDegrees{2, 3, 5, 9, 15};  // there are no more readings than 15

double median(Numbers all) {
  std::sort(all.begin(), all.end());
  return (all[all.size() / 2] + all[(all.size() - 1) / 2]) / 2;
}

/// Hann's.
Series taper(std::size_t width) {
  return map([](float cosine) { return (1 - cosine) / 2; }, wave(1.0 / (width - 1), width)[0]);
}

/// Returns the line through numbers that stand at `first` and then every `step` times, and is flat
/// beyond them.
Numbers interpolated(const Numbers& knots, double first, double step, std::size_t span) {
  Numbers all(span);
  for (std::size_t t = 0; t < span; ++t) {
    const double place = std::clamp((t - first) * (1 / step), 0.0, knots.size() - 1.0);
    const std::size_t i = std::min<std::size_t>(place, knots.size() - 2);
    all[t] = knots[i] + (place - i) * (knots[i + 1] - knots[i]);
  }
  return all;
}

/// Returns the cosines and the sines of so many turns.
Sheet waves_of(const Numbers& turns) {
  const Sheet both{Series(turns.size()), Series(turns.size())};
  for (std::size_t t = 0; t < turns.size(); ++t) {
    const float angle = kTurn * (turns[t] - std::int64_t(turns[t]));
    both[0].room()[t] = std::cos(angle), both[1].room()[t] = std::sin(angle);
  }
  return both;
}

/// Returns the turns that the windows' lines add up to, if most have a line that moves smoothly.
Numbers ridge(const std::vector<Peak>& lines, std::size_t width, std::size_t span) {
  Numbers rates, heights, swerves, steady{lines.front().place};
  for (const Peak& line : lines) rates.push_back(line.place), heights.push_back(line.height);
  for (std::size_t i = 2; i < rates.size(); ++i) {
    swerves.push_back(std::abs(rates[i - 2] - 2 * rates[i - 1] + rates[i]) * width);
    steady.push_back(median(slice(rates, i - 2, i + 1)));
  }
  steady.push_back(rates.back());
  const double usual = median(rates) * width;
  if (median(heights) < std::log(width) + tuning.margin || usual <= 1.5) return {};
  if (median(swerves) > std::min(kLeap, kSwerve * usual)) return {};
  Numbers turns = interpolated(steady, width / 2.0, width / 2, span);
  std::partial_sum(turns.begin(), turns.end(), turns.begin());
  return turns;
}

/// What is left beside the wave turns slowly, by the error of its phase. Adds that.
void mend(Numbers& turns, const Series& series, std::size_t width) {
  const std::size_t step = std::max<std::size_t>(width / kKnots, 1), reach = width / step;
  const std::size_t count = (turns.size() + step - 1) / step, before = reach / 2;
  const Series window = taper(reach);
  Sheet slow;
  for (const Series& part : all_products(waves_of(turns), {series})) {
    const Series sums = constant(count + reach, 0);
    for (std::size_t t = 0, i = before; t < part.size(); ++i) {
      for (const std::size_t end = std::min(t + step, part.size()); t < end; ++t)
        sums.room()[i] += part[t];
    }
    Sheet moved;
    for (std::size_t i = 0; i < reach; ++i) moved.push_back(sums.part(i, count));
    blend({}, moved, Numbers(window.begin(), window.end()).data(), {slow.emplace_back(count)},
          kSingle);
  }
  Numbers errors;
  std::complex<float> last = 1;
  for (std::size_t i = 0; i < count; ++i) {
    const std::complex<float> now(slow[0][i], -slow[1][i]);
    errors.push_back((i ? errors.back() : 0) + std::arg(now * std::conj(last)) / kTurn);
    last = now;
  }
  errors = interpolated(errors, (step - 1) / 2.0, step, turns.size());
  fill(turns.data(), turns.size(), std::plus<>(), turns.data(), errors.data());
}

}  // namespace

Sheet rhythm_windows(const Contest& contest, const Ticks& ticks) {
  const std::size_t span = ticks.span, width = span / kWindows;
  if (std::min(span, ticks.rows()) < kWindows * tuning.rows_a_column * 2) return {};
  if (span > tuning.rows_a_level * ticks.rows()) return {};
  const Series series = ticks.by_time(contest.values()), window = taper(width);
  Sheet windows;
  for (std::size_t first = 0; first + width <= span; first += width / 2)
    update(windows.emplace_back(centred(series.part(first, width))), product, window);
  return windows;
}

Sheet offer_rhythms(Contest& contest, const Ticks& ticks, const std::vector<Peak>& lines) {
  const std::size_t span = ticks.span, width = span / kWindows, rows = ticks.rows();
  Numbers turns = ridge(lines, width, span);
  if (turns.empty()) return {};
  const Series series = ticks.by_time(contest.values());
  mend(turns, series, width), mend(turns, series, width);

  const Shared<double> place(rows);
  const Times& times = ticks.times;
  fill(place.room(), rows, [=](std::int64_t time) { return 2.0 * time / span - 1; }, times.begin());
  Sheet powers{constant(rows, 1)};
  append(powers, chebyshev(place, with_spares(kDegrees.back())));
  // The line of the phase may be too long for single precision, and is set aside.
  const auto line = [start = turns[0], rate = (turns.back() - turns[0]) / (span - 1)](double time) {
    return start + rate * time;
  };
  const Series bend = map([&](std::int64_t time) { return turns[time] - line(time); }, times);
  const Sheet bends = NestedFits(slice(powers, 1, kDegrees.back() + 1)).of(bend, kDegrees);
  const auto [lowest, highest] = std::minmax_element(turns.begin(), turns.end());

  Sheet best;
  std::size_t spare = 0;
  for (std::size_t i = 0; i < kDegrees.size(); ++i) {
    const std::size_t degree = kDegrees[i];
    if (2 * with_spares(degree) * tuning.rows_a_column > rows) break;
    Numbers smooth(rows);
    for (std::size_t t = 0; t < rows; ++t) smooth[t] = line(times[t]) + bends[i][t];
    const Sheet waves = waves_of(smooth);
    Sheet basis{waves[0]};  // a small change of the phase adds the sine times that change
    append(basis, all_products({waves[1]}, slice(powers, 0, degree + 1)));
    // Each coefficient is named to within a cycle.
    const double naming = std::log(span) + (degree - 1) * std::log1p(*highest - *lowest);
    if (contest.offer(NestedFits(basis), {basis.size()}, [=](std::size_t) { return naming; }))
      best = waves, spare = with_spares(degree);
  }
  if (best.empty()) return {};
  Sheet terms = all_products(best, slice(powers, 0, spare + 1));
  append(terms, slice(harmonics(best, 2), 2));
  return terms;
}

}  // namespace causent::detail
