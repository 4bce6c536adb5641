#include "model/seasons.hpp"

#include <complex>

#include "model/table.hpp"

namespace causent::detail {
namespace {

constexpr double kTurn = 6.283185307179586;

/// Returns a wave's cosine and sine, at the times from 0 on.
Sheet wave(double frequency, std::size_t span) {
  // Within a block of times, a wave is that of the block's start, turned by a known angle.
  constexpr std::size_t kBlock = 256;
  const std::complex<double> step = std::polar(1.0, kTurn * frequency);
  std::complex<double> turn = 1;
  double cosines[kBlock], sines[kBlock];
  for (std::size_t i = 0; i < kBlock; ++i, turn *= step)
    cosines[i] = turn.real(), sines[i] = turn.imag();
  Sheet both{Series(span), Series(span)};
  for (std::size_t first = 0; first < span; first += kBlock) {
    std::complex<double> start = std::polar(1.0, kTurn * frequency * first);
    for (const Series& one : both) {
      const auto real = [=](double c, double s) { return start.real() * c - start.imag() * s; };
      fill(one.room() + first, std::min(kBlock, span - first), real, cosines, sines);
      start = {start.imag(), -start.real()};
    }
  }
  return both;
}

/// Returns the sum of a series at each phase of a period.
std::vector<double> folded(const Series& series, std::size_t period) {
  const std::size_t stride = period * (1 + 64 / period);  // long enough for vectors
  std::vector<double> sums(stride);
  for (std::size_t first = 0; first < series.size(); first += stride) {
    fill(sums.data(), std::min(stride, series.size() - first), std::plus<double>(), sums.data(),
         series.begin() + first);
  }
  for (std::size_t t = stride; t-- > period;) sums[t - period] += sums[t];
  sums.resize(period);
  return sums;
}

}  // namespace

Ticks::Ticks(const Times& times) : rows_(times.size()) {
  const auto [earliest, latest] = std::minmax_element(times.begin(), times.end());
  span_ = *latest - *earliest + 1;
  if (span_ == rows_ &&
      std::adjacent_find(times.begin(), times.end(), std::greater_equal<>()) == times.end())
    return;
  for (const std::int64_t time : times) times_.push_back(time - *earliest);
  counts_ = by_time(constant(rows_, 1));
}

Series Ticks::by_time(const Series& values) const {
  if (times_.empty()) return values;
  std::vector<double> sums(span_);
  for (std::size_t i = 0; i < rows_; ++i) sums[times_[i]] += values[i];
  return map(same, Shared<double>(sums.data(), span_));
}

Series Ticks::by_row(const Series& series) const {
  if (times_.empty()) return series;
  return map([&](std::size_t time) { return series[time]; },
             Shared<std::size_t>(times_.data(), rows_));
}

Sheet Ticks::harmonics(double frequency, std::size_t count) const {
  Sheet waves = wave(frequency, span_);
  for (Series& one : waves) one = by_row(one);
  const Series cosines = waves[0];
  waves.insert(waves.begin(), {constant(rows_, 1), constant(rows_, 0)});
  const auto next = [](float cosine, float last, float before) {
    return 2 * cosine * last - before;
  };
  for (std::size_t i = 2; i < 2 * count; ++i)
    waves.push_back(map(next, cosines, waves[i], waves[i - 2]));
  return slice(waves, 2);
}

Ticks::Profile Ticks::profile(const Series& sums, std::size_t period) const {
  Profile found{folded(sums, period)};
  std::vector<double> counts(period, span_ / period);
  std::fill_n(counts.begin(), span_ % period, span_ / period + 1);
  if (counts_) counts = folded(counts_, period);
  double* const means = found.means.data();
  fill(
      means, period, [](double all, double count) { return all / std::max(count, 1.0); }, means,
      counts.data());
  found.explained =
      total(period, [&](std::size_t phase) { return squared(means[phase]) * counts[phase]; });
  return found;
}

Series Ticks::repeated(const Series& profile) const {
  const Series all(span_);
  std::size_t done = std::min(profile.size(), span_);
  std::copy_n(profile.begin(), done, all.room());
  for (; done < span_; done *= 2)
    std::copy_n(all.begin(), std::min(done, span_ - done), all.room() + done);
  return by_row(all);
}

Peak peak_of(const Series& spectrum, std::size_t first) {
  const Series power(spectrum.size() / 2);
  vectorised([parts = spectrum.begin(), out = power.room(), size = power.size()] {
    for (std::size_t i = 0; i < size; ++i)
      out[i] = squared(parts[2 * i]) + squared(parts[2 * i + 1]);
  });
  const std::size_t place = first + last_largest(power.begin() + first, power.size() - first);
  const double before = power[place - 1], top = power[place],
               after = power[std::min(place + 1, power.size() - 1)];
  const bool inside = top > std::max(before, after);
  return {place + (inside ? (after - before) / (4 * top - 2 * before - 2 * after) : 0),
          top / (mean(power) + 1e-300)};
}

double sharpened(const Series& series, double frequency) {
  const std::size_t size = series.size();
  const Series time(size);
  vectorised([out = time.room(), count = std::int32_t(size)] {
    for (std::int32_t t = 0; t < count; ++t) out[t] = t * (1.0F / count) - 0.5F;
  });
  const Sheet both = wave(frequency, size);
  const Grid sums = products({series, map(product, series, time),
                              map([](float x, float t) { return x * t * t; }, series, time)},
                             both, kSingle);
  const auto moment = [&](std::size_t k) { return std::complex(sums[k][0], sums[k][1]); };
  // Of the power's log, which is nearly a parabola, by the angle at the last time.
  const std::complex<double> centre = moment(1) / moment(0);
  const double slope = -centre.imag(), bend = (moment(2) / moment(0) - centre * centre).real();
  const double cycles = slope / bend / kTurn;
  return bend > 0 && std::abs(cycles) < 0.125 ? frequency + cycles / size : frequency;
}

}  // namespace causent::detail
