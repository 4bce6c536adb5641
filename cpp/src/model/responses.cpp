#include "model/responses.hpp"

#include "model/autoregression.hpp"
#include "model/tuning.hpp"
#include "model/whitening.hpp"

namespace causent::detail {
namespace {

/// Least squares of a Gram matrix's last series on the others, with no negative slope.
std::vector<double> nonnegative_slopes(Table<const double> gram, double ridge) {
  constexpr int kMostSweeps = 1000;
  const std::size_t count = gram.rows - 1;
  std::vector<double> slopes(count);
  double moved = HUGE_VAL;
  for (int sweep = 0; sweep < kMostSweeps && moved > 1e-12; ++sweep) {
    moved = 0;
    for (std::size_t i = 0; i < count; ++i) {
      double left = gram[i][count];
      for (std::size_t j = 0; j < count; ++j) left -= j == i ? 0 : gram[i][j] * slopes[j];
      const double slope = std::max(left / (gram[i][i] + ridge), 0.0);
      moved += std::abs(slope - std::exchange(slopes[i], slope));
    }
  }
  return slopes;
}

/// Returns a response's share of innovations, and then the slopes of its autoregression. The fit of
/// a unit root always leaves some memory, though too little to be seen.
std::vector<double> memory_of(const Series& values, bool wander) {
  const std::size_t count = values.size();
  const Lagged past(count, std::min(tuning.noise_order, count / tuning.rows_a_column));
  const Filter filter = past.best(values.begin(), wander ? -1.0 * count : std::log(count) / 2);
  if (filter.order == 0) return {};
  std::vector<double> memory{filter.variance / variance(values)};
  append(memory, damped(filter, 1 - 1.0 / count));
  return memory;
}

}  // namespace

Responses::Responses(std::shared_ptr<const Fit> model, bool own, bool unit_root, bool smooth)
    : fit(std::move(model)),
      wander(unit_root),
      noise(*fit, row_weights(*fit, !own, std::nullopt).first) {
  const Projection& projection = noise.projection;
  const Series inflation = map([](float kept) { return 1 / kept; }, projection.kept());
  const double clip = tuning.clip, freedom = noise.freedom;
  const std::vector<std::size_t> sized = fit->linear ? std::vector<std::size_t>{} : fit->continuous;
  Sheet residuals = noise.residuals;
  std::vector<double> own_floors = noise.floors;
  for (const std::size_t i : sized) {
    const Robust robust = noise.robust(i);
    const double floor = own_floors[i] * squared(robust.slope);
    const double variance = energy(robust.tamed) / freedom + floor;
    residuals[i] = scaled(robust.tamed, 1 / std::sqrt(variance));
    own_floors[i] = floor / variance;
  }
  const auto is_wild = [=](const Series& residual) {
    return sum([=](double r) { return std::abs(r) > clip ? 1.0 : 0.0; }, residual) > 0;
  };
  if (std::any_of(residuals.begin(), residuals.end(), is_wild)) {
    for (Series& one : residuals) one = map([=](double r) { return within(r, clip); }, one);
    residuals = projection.left(std::move(residuals));
  }

  std::vector<std::size_t> origins = fit->means;
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    if (std::count(fit->means.begin(), fit->means.end(), i) == 0) origins.push_back(i);
  }
  for (const std::size_t i : origins) values.push_back(residuals[i]);
  for (const std::size_t i : sized) {
    const auto size = [floor = float(own_floors[i])](float r, float factor) {
      return std::sqrt(r * r * factor + floor);
    };
    values.push_back(unforeseen(map(size, residuals[i], inflation), own));
    origins.push_back(i);
  }

  const Whitening whitening = orthonormalise(values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Series& value = values[i] = scaled(values[i], std::sqrt(freedom));
    means += whitening.kept[i] < fit->means.size();
    floors.push_back(own_floors[origins[whitening.kept[i]]] * freedom / whitening.energies[i]);
    squares.push_back(map([](float r, float factor) { return r * r * factor; }, value, inflation));
    memories.push_back(own ? std::vector<double>{} : memory_of(value, wander));
    if (!fit->is_timed() && !smooth) continue;
    // The estimate of the bias falls short by up to half, for the same reason.
    const double factor = 2 * value.size() / freedom;
    const std::size_t curves = (smooth ? projection : fit->timing.projection).size();
    const Series leaked = projection.leaked(value, curves, fit->timing.levels);
    corrected.push_back(
        map([=](double r, double leak) { return r + factor * leak; }, value, leaked));
  }
  if (fit->linear || !fit->continuous.empty() || values.empty()) return;
  const auto fitted = [least = tuning.least_spread](double power, double left) {
    return std::max(power - left, least);
  };
  for (const Series& power :
       {squares[0], map([](double r) { return r * r * std::abs(r); }, values[0])})
    expected.push_back(map(fitted, power, projection.left(power)));
}

// Returns a residual's size, less what the conditions and its sizes round about tell.
Series Responses::unforeseen(const Series& size, bool own) const {
  Sheet table = fit->timing.spreads;
  if (!own && size.size() >= tuning.rows_a_column * tuning.rows_a_column) {
    const auto reversed = [](const Series& series) {
      const Series out(series.size());
      std::reverse_copy(series.begin(), series.end(), out.room());
      return out;
    };
    append(table, recent_means(size));
    table.push_back(reversed(recent_means(reversed(size)).back()));
  }
  table.push_back(size);
  table = noise.projection.left(std::move(table));
  // Levels make a size seem to fall with its neighbours', so no slope may be negative.
  std::vector<double> slopes =
      nonnegative_slopes(products(table, table), tuning.rounding * size.size());
  for (double& slope : slopes) slope = -slope;
  slopes.push_back(1);
  const Series left(size.size());
  blend({}, table, slopes.data(), {left}, kSingle);
  return left;
}

}  // namespace causent::detail
