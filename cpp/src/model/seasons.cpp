#include "model/seasons.hpp"

namespace causent::detail {

Sheet harmonics(const Times& times, double frequency, std::size_t count) {
  constexpr double kTurn = 6.283185307179586;
  // Within a block of times, a wave is that of the block's start, turned by a known angle.
  constexpr std::int64_t kBlock = 64;
  const auto turn = [&](std::int64_t time) {
    const double angle = kTurn * frequency * static_cast<double>(time);
    return std::pair{std::cos(angle), std::sin(angle)};
  };
  std::pair<double, double> inside[kBlock], start;
  for (std::int64_t i = 0; i < kBlock; ++i) inside[i] = turn(i);
  const Series cosines(times.size()), sines(times.size());
  for (std::size_t t = 0; t < times.size(); ++t) {
    if (t == 0 || times[t] / kBlock != times[t - 1] / kBlock)
      start = turn(times[t] / kBlock * kBlock);
    const auto [cosine, sine] = inside[times[t] % kBlock];
    cosines.room()[t] = start.first * cosine - start.second * sine;
    sines.room()[t] = start.second * cosine + start.first * sine;
  }
  Sheet waves{constant(times.size(), 1), constant(times.size(), 0), cosines, sines};
  const auto next = [](double cosine, double last, double before) {
    return 2 * cosine * last - before;
  };
  for (std::size_t i = 2; i < 2 * count; ++i)
    waves.push_back(map(next, cosines, waves[i], waves[i - 2]));
  return slice(waves, 2);
}

Profile::Profile(const Series& values, const Times& times, std::size_t period) : means(period) {
  std::vector<std::uint32_t> counts(period);
  std::size_t start = 0;  // of the present period
  for (std::size_t t = 0; t < values.size(); ++t) {
    const std::size_t time = times[t];
    if (time - start >= period) start = time - start == period ? time : time - time % period;
    means[time - start] += values[t];
    ++counts[time - start];
  }
  for (std::size_t phase = 0; phase < period; ++phase) {
    means[phase] /= std::max(counts[phase], 1U);
    explained += squared(means[phase]) * counts[phase];
  }
}

}  // namespace causent::detail
