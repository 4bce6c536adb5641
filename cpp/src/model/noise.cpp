#include "model/noise.hpp"

#include "model/autoregression.hpp"
#include "model/tuning.hpp"

namespace causent::detail {
namespace {

constexpr double kQuartile = 0.6745;  // of the standard normal
constexpr int kSteps = 5;             // of Fisher's and of Huber's iteration, at most

constexpr auto absolute = [](float value) { return std::abs(value); };

/// Most rows lie outside a band about the likely median, so only those inside are selected from.
double median_size(const Series& values) {
  const Series sizes = map(absolute, values), band(sizes.size());
  const float usual = mean(sizes), low = 0.75F * usual, high = 0.95F * usual;
  std::size_t below = 0, inside = 0, place = sizes.size() / 2;
  for (const float size : sizes) {
    band.room()[inside] = size;
    below += size < low, inside += (size >= low) & (size < high);
  }
  const bool found = below <= place && place < below + inside;
  float* const all = (found ? band : sizes).room();
  place -= found ? below : 0;
  std::nth_element(all, all + place, all + (found ? inside : sizes.size()));
  return all[place];
}

}  // namespace

std::pair<Series, std::size_t> row_weights(const Fit& fit, bool recent,
                                           std::optional<double> cost) {
  if (fit.linear) return {};
  const std::size_t count = fit.rows.size();
  const double least = tuning.least_spread, clip = tuning.clip;
  Series sizes = constant(count, 0);
  for (const std::size_t i : fit.means) {
    const auto more = [floor = fit.floors[i]](double all, double r) { return all + r * r + floor; };
    sizes = map(more, sizes, fit.residuals[i]);
  }
  sizes = map([](float square) { return std::sqrt(square); }, sizes);
  sizes = scaled(sizes, 1 / mean(sizes));

  Sheet table = recent ? recent_means(sizes) : Sheet{};
  for (Series& one : table)
    one = map([=](float size) { return std::log(size + float(least)); }, one);
  append(table, fit.timing.spreads);
  table.push_back(fit.projection.fitted(fit.values[0]));
  for (const Term& term : fit.curved) {
    const Sheet shapes = fit.rows.at(term->shapes, term.lag);
    append(table, shapes);
    if (cost) table.push_back(map(absolute, shapes[0]));
  }
  table.resize(std::min(table.size(), count / (3 * tuning.rows_a_column)));

  Projection model(count);
  const Series tamed = centred(map([=](double size) { return std::min(size, clip); }, sizes));
  model.extend(std::move(table));
  const double before = mean_square(tamed), after = mean_square(model.left(tamed));
  const double gain =
      count / 2.0 * std::log((before + tuning.rounding) / (after + tuning.rounding));
  // With no numbers, a gain is only rounding.
  if (model.size() == 0 || !(gain > model.size() * cost.value_or(std::log(count) / 2))) return {};
  const double floor = cost ? least * least : least;  // it lowers a value
  const Series weights =
      map([=](float log) { return 1 / (std::exp(log) + floor); }, log_linear(sizes, model));
  return {scaled(weights, 1 / std::sqrt(mean_square(weights))), model.size()};
}

Noise::Noise(const Fit& fit, Series by)
    : weights(std::move(by)),
      projection(fit.projection),
      residuals(fit.residuals),
      freedom(std::max(fit.freedom, 1.0)) {
  if (weights) {
    projection = fit.projection.weighted(weights, fit.timing.projection.size());
    residuals = projection.left(weighed(residuals));
  }
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    spreads.push_back(std::sqrt(energy(residuals[i]) / freedom + fit.floors[i]));
    residuals[i] = scaled(residuals[i], 1 / spreads[i]);
    floors.push_back(fit.floors[i] / squared(spreads[i]));
  }
}

Sheet Noise::weighed(Sheet table) const {
  for (Series& series : table) {
    if (weights) update(series, product, weights);
  }
  return table;
}

Robust Noise::robust(std::size_t response) const {
  Robust fit{residuals[response], {}, 0};
  for (int i = 0; i < kSteps; ++i) {
    const double variance = squared(median_size(fit.residual) / kQuartile);
    const double knee =
        tuning.knee * std::sqrt(variance + floors[response] + squared(tuning.least_spread));
    const Series sizes = map([=](double r) { return std::abs(r) * (1 / knee); }, fit.residual);
    const Series roots = map([](float size) { return std::sqrt(1 + size * size); }, sizes);
    const auto asinh = [=](float r, float size, float root) {
      return std::copysign(float(knee) * std::log(size + root), r);
    };
    const Series tamed = map(asinh, fit.residual, sizes, roots);
    fit.slope = sum([](float root) { return 1 / root; }, roots) / roots.size();
    fit.tamed = projection.left(tamed);
    const Series step = scaled(map(minus, tamed, fit.tamed), 1 / fit.slope);
    if (energy(step) < variance) break;  // within the error of one coefficient
    fit.residual = map(minus, fit.residual, step);
  }
  return fit;
}

Sheet recent_means(const Series& values) {
  const double middle = mean(values);
  const Grid slopes(tuning.calm_scales.size(), 1);
  Sheet means;
  for (const double scale : tuning.calm_scales) {
    slopes[means.size()][0] = 1 - 1 / scale;
    means.emplace_back(values.size());
    float* const input = means.back().room();
    input[0] = middle;
    fill(
        input + 1, values.size() - 1, [=](double value) { return value * (1 / scale); },
        values.begin());
  }
  return recurse(std::move(means), slopes);
}

Series log_linear(const Series& sizes, const Projection& projection) {
  Series fitted = constant(sizes.size(), 0);
  const auto excess = [most = squared(tuning.clip)](double size, float log) {
    return std::min(size * std::exp(-log), most) - 1;
  };
  for (int i = 0; i < kSteps; ++i) {
    update(
        fitted, [](double log, double step) { return log + within(step, 2); },
        projection.fitted(map(excess, sizes, fitted)));
  }
  return fitted;
}

}  // namespace causent::detail
