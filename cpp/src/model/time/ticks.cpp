#include "model/time/ticks.hpp"

#include <complex>

namespace causent::detail {
namespace {

/// Returns the sum of a series at each phase of a period.
Series folded(const Series& series, std::size_t period) {
  const std::size_t stride = period * (1 + 256 / period);  // long enough for vectors
  const Series all = constant(stride, 0);
  float* const sums = all.room();
  const auto plus = [](auto... terms) { return (... + terms); };
  const float* in = series.begin();
  for (; series.end() - in >= std::ptrdiff_t(4 * stride); in += 4 * stride)
    fill(sums, stride, plus, sums, in, in + stride, in + 2 * stride, in + 3 * stride);
  for (std::size_t count; (count = std::min<std::size_t>(stride, series.end() - in)); in += count)
    fill(sums, count, plus, sums, in);
  for (std::size_t first = period; first < stride; first += period)
    fill(sums, period, plus, sums, sums + first);
  return all.part(0, period);
}

}  // namespace

Sheet wave(double frequency, std::size_t span) {
  // Within a block of times, a wave is that of the block's start, turned by a known angle.
  constexpr std::size_t kBlock = 256;
  const std::complex<double> step = std::polar(1.0, kTurn * frequency);
  std::complex<double> turn = 1;
  double cosines[kBlock], sines[kBlock];
  for (std::size_t i = 0; i < std::min(kBlock, span); ++i, turn *= step)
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

Sheet harmonics(const Sheet& wave, std::size_t count) {
  Sheet waves{constant(wave[0].size(), 1), constant(wave[0].size(), 0), wave[0], wave[1]};
  const auto next = [](float cosine, float last, float before) {
    return 2 * cosine * last - before;
  };
  for (std::size_t i = 2; i < 2 * count; ++i)
    waves.push_back(map(next, wave[0], waves[i], waves[i - 2]));
  return slice(waves, 2);
}

Sheet chebyshev(const Shared<double>& places, std::size_t count) {
  Sheet table;
  std::vector<double> before(places.size(), 1), last(places.begin(), places.end());
  const auto next = [](double x, double one, double earlier) { return 2 * x * one - earlier; };
  for (; table.size() < count; before.swap(last)) {
    table.push_back(map(same, Shared<double>(last.data(), last.size())));
    fill(before.data(), before.size(), next, places.begin(), last.data(), before.data());
  }
  return table;
}

Ticks::Ticks(const Times& given) : times(given) {
  const auto [earliest, latest] = std::minmax_element(given.begin(), given.end());
  span = *latest - *earliest + 1;
  if (const std::int64_t start = *earliest) {
    times = Times(rows());
    fill(times.room(), rows(), [=](std::int64_t time) { return time - start; }, given.begin());
  }
  growth = centred(map([by = 1.0 / span](std::int64_t time) { return time * by; }, times));
  deviation = span * std::sqrt(mean_square(growth));
  growth = scaled(growth, span > 1 ? span / deviation : 0);
  const bool counting = span == rows() && std::adjacent_find(times.begin(), times.end(),
                                                             std::greater_equal<>()) == times.end();
  if (counting || is_sparse()) return;
  counts_ = constant(span, 0);
  for (const std::int64_t time : times) ++counts_.room()[time];
}

Series Ticks::by_time(const Series& values) const {
  if (!counts_) return values;
  std::vector<double> sums(span);
  for (std::size_t i = 0; i < rows(); ++i) sums[times[i]] += values[i];
  return map(same, Shared<double>(sums.data(), span));
}

Series Ticks::by_row(const Series& series) const {
  return counts_ ? map([&](std::int64_t time) { return series[time]; }, times) : series;
}

Ticks::Profile Ticks::profile(const Series& sums, std::size_t period) const {
  const Series totals = folded(sums, period);
  const Series counts = counts_ ? folded(counts_, period) : constant(period, span / period);
  if (!counts_) std::fill_n(counts.room(), span % period, span / period + 1);
  const Series means =
      map([](float all, float count) { return all / std::max(count, 1.0F); }, totals, counts);
  return {means, sum(product, means, totals)};
}

Series Ticks::repeated(const Series& profile) const {
  const Series all(span);
  std::size_t done = std::min(profile.size(), span);
  std::copy_n(profile.begin(), done, all.room());
  for (; done < span; done *= 2)
    std::copy_n(all.begin(), std::min(done, span - done), all.room() + done);
  return by_row(all);
}

}  // namespace causent::detail
