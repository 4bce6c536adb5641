#include "model/description.hpp"

#include "model/tuning.hpp"

namespace causent::detail {
namespace {

/// Returns the mean of so many rows round about each. The ends are mirrors.
Series moving_means(const Series& values, std::ptrdiff_t width) {
  const std::ptrdiff_t size = values.size();
  const auto at = [&](std::ptrdiff_t t) {
    while (t < 0 || t >= size) t = (t < 0 ? -1 : 2 * size - 1) - t;
    return values[t];
  };
  const Series means(size);
  double all = 0;
  for (std::ptrdiff_t t = 0; t < width; ++t) all += at(t - width / 2);
  for (std::ptrdiff_t t = 0; t < size; ++t) {
    means.room()[t] = all / width;
    all += at(t - width / 2 + width) - at(t - width / 2);
  }
  return means;
}

}  // namespace

Description::Description(const Lagged& noise, Times rows, Series values, double trials, double cost)
    : noise_(noise),
      rows_(std::move(rows)),
      values_(std::move(values)),
      trials_(trials),
      cost_(cost) {
  const Series full = filled(values_);
  const Filter filter = noise_.best(full.begin(), cost_);
  const Series innovations = noise_.filter(full.begin(), filter.taps.data());
  order_ = filter.order;
  most_ = squared(tuning.clip) * mean_square(innovations);  // a few large shocks are no time terms
  of_innovations_ = tamed_variance(innovations), of_values_ = variance(values_);
}

Series Description::filled(const Series& values) const {
  if (values.size() == noise_.length()) return values;
  const Series full = constant(noise_.length(), 0);
  for (std::size_t i = 0; i < values.size(); ++i) full.room()[rows_[i]] = values[i];
  return full;
}

double Description::tamed_variance(const Series& innovations) const {
  const auto tamed = [most = float(most_)](float shock) { return std::min(shock * shock, most); };
  return sum(tamed, innovations) / innovations.size() + tuning.rounding;
}

double Description::saving(const Family& family) const {
  const Series left = map(minus, values_, family.fit), full = filled(left);
  const Filter filter = noise_.best(full.begin(), cost_);
  const Series innovations = noise_.filter(full.begin(), filter.taps.data());
  const double half = innovations.size() / 2.0, rounding = tuning.rounding;
  const double gain = half * std::log(of_innovations_ / tamed_variance(innovations));
  const double by_chance = -half * std::log1p(-family.numbers / values_.size());
  // The first row of a trial has no past, so it costs the nats of the whole spread.
  const double rest = trials_ / 2 * std::log(of_values_ / (variance(left) + rounding)) +
                      cost_ * (static_cast<double>(order_) - filter.order) - by_chance -
                      family.naming;
  if (const double most = std::max(gain, 0.0) + rest; !(most >= tuning.margin)) return most;

  // Chance gains more where the noise is wild, so that variance counts, as in a sandwich.
  const Series signal = noise_.filter(filled(family.fit).begin(), filter.taps.data());
  const Series nearby =
      moving_means(map(squared, innovations), std::lround(tuning.calm_scales.back()));
  const double noise = mean_square(innovations) + rounding, all = energy(signal) + rounding;
  const double where = sum([](double s, double spread) { return s * s * spread; }, signal, nearby);
  const double wildness = std::max(where / all / noise, 1.0);
  const double width = std::log(std::max(all / noise / wildness / 2 / by_chance, 1.0));
  return gain / wildness + rest - by_chance * width;
}

}  // namespace causent::detail
