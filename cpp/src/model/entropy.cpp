#include "model/entropy.hpp"

#include "model/tuning.hpp"
#include "model/whitening.hpp"

namespace causent::detail {
namespace {

/// The values that a spacing spans, each way. More would blur a peak, and fewer are noisy.
std::size_t side_for(std::size_t count) { return std::lround(std::pow(count, 0.4)); }

/// Adds the entropy by the spacings of the sorted values (Vasicek 1976), less the normal one.
///
/// Spacings misjudge a tail, so they are of a map that draws it in, whose slope is allowed for.
void add_beyond_normal(const Series& values, float* out) {
  constexpr double kLogOfTwoPi = 1.8378770664093453, kEuler = 0.5772156649015329;
  const Line line = line_of(values);
  const std::size_t count = line.rows.size(), side = side_for(count);
  const Shared<double> sorted(line.keys.data(), count);
  const double middle = sorted[count / 2],
               range = sorted[count - 1 - count / 10] - sorted[count / 10];
  const double width = range > 0 ? range / 2 : 1;
  const Series stretch =
      map([=](double x) { return std::sqrt(squared(x - middle) + width * width); }, sorted);
  const Series drawn = map([=](double x, double by) { return (x - middle) / by; }, sorted, stretch);
  const auto first = [=](std::size_t rank) { return rank - std::min(rank, side); };
  const auto last = [=](std::size_t rank) { return std::min(rank + side, count - 1); };
  const Series spacings(count);
  for (std::size_t rank = 0; rank < count; ++rank) {
    if (!((spacings.room()[rank] = drawn[last(rank)] - drawn[first(rank)]) > 0)) return;
  }
  const auto nats = [=, scale = count / width / width](double x, double spacing, double by) {
    return std::log(float(spacing * scale * by * by * by)) - (x * x + kLogOfTwoPi) / 2;
  };
  const Series local = map(nats, sorted, spacings, stretch);
  std::vector<double> digammas{0, -kEuler};
  for (std::size_t i = 1; i < 2 * side; ++i) digammas.push_back(digammas.back() + 1.0 / i);
  for (std::size_t begin = 0, end = 0; begin < count; begin = end) {  // equal values share theirs
    double all = 0;
    for (; end < count && sorted[end] == sorted[begin]; ++end)
      all += local[end] - digammas[last(end) - first(end)];
    for (std::size_t rank = begin; rank < end; ++rank) out[line.rows[rank]] += all / (end - begin);
  }
}

}  // namespace

Entropy entropy_of(const Noise& noise, const std::vector<std::size_t>& responses,
                   const std::vector<bool>& untied) {
  const std::size_t count = noise.projection.rows();
  const Series shape = constant(count, 0);
  Sheet residuals;
  for (const std::size_t i : responses) {
    const Series one = scaled(centred(noise.robust(i).residual), noise.spreads[i]);
    const double spread = mean_square(one);
    if (untied[residuals.size()] && spread > tuning.predicted && noise.freedom > count / 2.0)
      add_beyond_normal(scaled(one, 1 / std::sqrt(spread)), shape.room());
    residuals.push_back(one);
  }

  const Grid gram = products(residuals, residuals);
  for (std::size_t i = 0; i < gram.rows; ++i) gram[i][i] += tuning.predicted * noise.freedom;
  const Whitening whitening(gram, 0, true);
  double level = 0;
  for (const double energy : whitening.energies) level += std::log(energy / noise.freedom) / 2;
  // The squares are over all rows, not the freedom, since what the fit took of them varies too.
  Series squares = constant(count, 0);
  for (const Series& axis : whitening.axes(residuals))
    squares = map([=](double all, double q) { return all + q * q * count; }, squares, axis);
  Series normal = map([=](double square) { return level + square / 2; }, centred(squares));
  if (noise.weights) {
    const double many = responses.size();
    normal = map([=](double nats, float weight) { return nats - many * std::log(weight); }, normal,
                 noise.weights);
  }
  return {normal, shape, 1 / std::sqrt(count * side_for(count))};
}

}  // namespace causent::detail
