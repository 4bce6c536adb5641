#include "model/time/description.hpp"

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
    means.room()[t] = all * (1.0 / width);
    all += at(t - width / 2 + width) - at(t - width / 2);
  }
  return means;
}

}  // namespace

Description::Description(std::shared_ptr<const Lagged> noise, Times rows, Series series,
                         double trials, double cost)
    : values(std::move(series)),
      noise_(std::move(noise)),
      rows_(std::move(rows)),
      trials_(trials),
      cost_(cost) {
  const Series full = filled(values);
  const Filter filter = noise_->best(full.begin(), cost_);
  innovations_ = noise_->filter(full.begin(), filter.taps.data());
  order_ = filter.order;
  const double usual = mean_square(innovations_);
  of_innovations_ = usual + tuning.rounding, of_values_ = variance(values);
  most_ = squared(tuning.clip) * usual;  // a few large shocks are no time terms
  tamed_ = tamed_variance(innovations_);
}

Series Description::whitened() const {
  const Series full = noise_->on_timeline(innovations_);
  if (full.size() == values.size()) return full;
  return map([&](std::int64_t row) { return full[row]; }, rows_);
}

double Description::length() const {
  return noise_->rows() / 2.0 * std::log(of_innovations_) + cost_ * order_;
}

Series Description::filled(const Series& series) const {
  if (series.size() == noise_->length()) return series;
  const Series full = constant(noise_->length(), 0);
  for (std::size_t i = 0; i < series.size(); ++i) full.room()[rows_[i]] = series[i];
  return full;
}

double Description::tamed_variance(const Series& innovations) const {
  const auto tamed = [most = float(most_)](float shock) { return std::min(shock * shock, most); };
  return sum(tamed, innovations) / innovations.size() + tuning.rounding;
}

double Description::saving(const Family& family, double least) const {
  const Series left = map(minus, values, family.fit), full = filled(left);
  const Filter filter = noise_->best(full.begin(), cost_);
  const double half = noise_->rows() / 2.0, rounding = tuning.rounding;
  const double by_chance = -half * std::log1p(-family.numbers / values.size());
  const double price = by_chance + family.naming - cost_ * (double(order_) - filter.order);
  // The first row of a trial has no past, so it costs the nats of the whole spread.
  const auto of_firsts = [&](double after) {
    return trials_ / 2 * std::log(of_values_ / (after + rounding));
  };
  const auto gain_at = [&](double after) { return half * std::log(tamed_ / after); };

  // Most families fail before their innovations are made: taming takes about as much from those as
  // it took before, and the rows that have a past hold no more squares than all do.
  constexpr double kSlack = 1.25;
  const double calmest = filter.variance - kSlack * (of_innovations_ - tamed_) - tuning.predicted;
  const double bound = std::max(gain_at(std::max(calmest, rounding)), 0.0) - price +
                       of_firsts(filter.whole * noise_->rows() / values.size());
  if (!(bound > least)) return bound;

  const Series innovations = noise_->filter(full.begin(), filter.taps.data());
  const double gain = gain_at(tamed_variance(innovations));
  const double rest = of_firsts(variance(left)) - price;
  if (const double most = std::max(gain, 0.0) + rest; !(most > least)) return most;

  // Chance gains more where the noise is wild, so that variance counts, as in a sandwich.
  const Series signal = noise_->filter(filled(family.fit).begin(), filter.taps.data());
  const double noise = mean_square(innovations) + rounding, all = energy(signal) + rounding;
  const auto saved = [&](double wildness) {
    const double width = std::log(std::max(all / noise / wildness / 2 / by_chance, 1.0));
    return gain / wildness + rest - by_chance * width;
  };
  // It is convex in 1 / wildness to each side of where the width ends, so its ends bound it.
  const double widest = std::max(all / noise / 2 / by_chance, 1.0);
  if (const double most = std::max({saved(1), saved(widest), rest}); !(most > least)) return most;
  const Series nearby =
      moving_means(map(squared, innovations), std::lround(tuning.calm_scales.back()));
  const double where = sum([](double s, double spread) { return s * s * spread; }, signal, nearby);
  return saved(std::max(where / all / noise, 1.0));
}

}  // namespace causent::detail
