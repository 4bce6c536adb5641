#include "model/time/lines.hpp"

#include <complex>

#include "model/table.hpp"
#include "model/time/ticks.hpp"

namespace causent::detail {
namespace {

Series powers(const Series& spectrum) {
  const Series power(spectrum.size() / 2);
  vectorised([parts = spectrum.begin(), out = power.room(), size = power.size()] {
    for (std::size_t i = 0; i < size; ++i)
      out[i] = squared(parts[2 * i]) + squared(parts[2 * i + 1]);
  });
  return power;
}

/// Returns the powers with those halfway between, by Dirichlet's kernel on the nearest points.
Series finer_powers(const Series& spectrum) {
  constexpr std::ptrdiff_t kSide = 6;  // points to each side, which hold 97% of a line's power
  const std::ptrdiff_t count = spectrum.size() / 2;
  const Series wide = constant(2 * (count + 2 * kSide), 0);
  float* const own = wide.room() + 2 * kSide;
  std::copy_n(spectrum.begin(), 2 * count, own);
  // A real series' spectrum mirrors at its ends.
  for (std::ptrdiff_t k = 1; k < std::min(kSide, count); ++k) {
    for (const std::ptrdiff_t end : {std::ptrdiff_t{0}, count - 1}) {
      const std::ptrdiff_t step = end ? k : -k;
      own[2 * (end + step)] = own[2 * (end - step)];
      own[2 * (end + step) + 1] = -own[2 * (end - step) + 1];
    }
  }
  Sheet moved;
  std::vector<double> taps;
  double all = 0;
  for (std::ptrdiff_t k = 1 - kSide; k <= kSide; ++k) {
    moved.push_back(wide.part(2 * (kSide + k), 2 * count));
    all += squared(taps.emplace_back(1 / (k - 0.5)));
  }
  for (double& tap : taps) tap /= std::sqrt(all);
  const Series halves(2 * count), both(2 * count);
  blend({}, moved, taps.data(), {halves}, kSingle);
  vectorised([=, between = halves.begin(), out = both.room()] {
    for (std::ptrdiff_t i = 0; i < 2 * count; i += 2) {
      out[i] = squared(own[i]) + squared(own[i + 1]);
      out[i + 1] = squared(between[i]) + squared(between[i + 1]);
    }
  });
  return both.part(0, 2 * count - 1);
}

}  // namespace

Peak peak_of(const Series& spectrum, std::size_t first, bool padded) {
  const Series power = padded ? powers(spectrum) : finer_powers(spectrum);
  const std::size_t points = padded ? 1 : 2, from = first * points;
  const std::size_t place = from + last_largest(power.begin() + from, power.size() - from);
  const double before = power[place - 1], top = power[place],
               after = power[std::min(place + 1, power.size() - 1)];
  const bool inside = top > std::max(before, after);
  return {(place + (inside ? (after - before) / (4 * top - 2 * before - 2 * after) : 0)) / points,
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
