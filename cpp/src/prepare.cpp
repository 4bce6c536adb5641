#include "prepare.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "line.hpp"
#include "random.hpp"
#include "require.hpp"

namespace causent {
namespace {

using detail::Moments;

Moments moments(View<double> column) { return detail::kernels().moments(column); }

/// A few spikes can inflate the deviation until the rest of a series looks constant. Where they
/// make it five times that of the series clipped to its middle 99%, the clipped one's moments
/// count.
Moments moments_past_spikes(View<double> column) {
  const Moments plain = moments(column);
  if (!(plain.range > 6 * plain.deviation)) return plain;
  std::size_t tails = 0;  // with such spikes, most values are close to the mean
  for (std::size_t i = 0; i < column.rows(); ++i)
    tails += std::abs(column(i) - plain.mean) > 0.5 * plain.deviation;
  if (static_cast<double>(tails) > 0.3 * static_cast<double>(column.rows())) return plain;
  const detail::Line line(column);
  std::vector<double> values(line.keys.begin(), line.keys.end() - detail::Line::kPadding);
  const std::size_t cut = 1 + values.size() / 200;
  const double low = values[cut], high = values[values.size() - 1 - cut];
  for (double& value : values) value = std::clamp(value, low, high);
  const Moments clipped = moments(values);
  return clipped.deviation > 0 && plain.deviation > 5 * clipped.deviation ? clipped : plain;
}

}  // namespace

Standardized standardize(View<double> table, bool past_spikes) {
  detail::require(table.rows() > 0 || table.cols() == 0, "the data has no rows");
  Standardized result{{table.rows(), table.cols()}, {}};
  for (std::size_t c = 0; c < table.cols(); ++c) {
    const auto [mean, deviation, range] =
        (past_spikes ? moments_past_spikes : moments)(table.columns(c));
    const double divisor = deviation > 0 ? deviation : 1;
    for (std::size_t i = 0; i < table.rows(); ++i)
      result.scores(i, c) = (table(i, c) - mean) / divisor;
    result.scales.push_back(deviation);
  }
  return result;
}

namespace detail {

Matrix<double> jitter(std::size_t rows, std::size_t cols, Role role) {
  Matrix<double> draws(cols, rows);
  for (std::size_t c = 0; c < cols; ++c) {
    Random random(static_cast<std::uint64_t>(role), c);
    for (std::size_t i = 0; i < rows; ++i) draws(c, i) = random.uniform() - 0.5;
  }
  return draws;
}

Matrix<double> prepared(View<double> table, const Matrix<double>& draws,
                        const KsgOptions& options) {
  Matrix<double> result =
      options.normalize ? standardize(table).scores : Matrix<double>(table.rows(), table.cols());
  if (options.normalize) table = result;
  for (std::size_t c = 0; c < table.cols(); ++c) {
    // Jitter is added to centred values, where an offset cannot round it away.
    const auto [mean, deviation, range] =
        options.noise_level > 0 ? moments_past_spikes(table.columns(c)) : Moments{};
    const double width = std::sqrt(12.0) * options.noise_level * (deviation > 0 ? deviation : 1);
    for (std::size_t i = 0; i < table.rows(); ++i)
      result(i, c) = table(i, c) - mean + width * draws(c, i);
  }
  return result;
}

Matrix<double> prepared(View<double> table, Role role, const KsgOptions& options) {
  return prepared(table, jitter(table.rows(), table.cols(), role), options);
}

Sample::Sample(std::size_t rows, std::initializer_list<View<double>> tables,
               const KsgOptions& options)
    : window_(static_cast<double>(options.theiler)) {
  require_rows(rows);
  for (const auto& table : tables) {
    require_same_rows(table, rows);
    require_finite(table);
  }
  require(options.k >= 1, "k must be at least 1");
  require(options.minkowski_p >= 1, "minkowski_p must be at least 1");
  require(options.noise_level >= 0 && options.noise_level <= 1, "noise_level must be from 0 to 1");
  require_same_rows(options.times, rows);
  require_finite(options.times);

  times_.resize(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    times_[i] = options.times.cols() > 0 ? options.times(i) : static_cast<double>(i);
    require(i == 0 || times_[i] > times_[i - 1], "the times must ascend");
  }
  others.resize(rows);
  for (std::size_t i = 0, first = 0, last = 0; i < rows; ++i) {
    while (times_[i] - times_[first] > window_) ++first;
    while (last < rows && times_[last] - times_[i] <= window_) ++last;
    others[i] = static_cast<std::int32_t>(rows - (last - first));
  }
  const auto fewest = static_cast<std::size_t>(*std::min_element(others.begin(), others.end()));
  if (fewest < options.k) {
    throw std::invalid_argument(
        "a Theiler window of " + std::to_string(options.theiler) + " leaves one of the " +
        std::to_string(rows) + " rows only " + std::to_string(fewest) + " neighbours, but k is " +
        std::to_string(options.k) + "; give more rows, or lower theiler or k");
  }

  digamma.assign(rows + 2, -HUGE_VAL);
  digamma[1] = -0.57721566490153286061;
  // Compensated, so that a million steps of psi(i + 1) = psi(i) + 1 / i lose nothing.
  double lost = 0;
  for (std::size_t i = 1; i <= rows; ++i) {
    const double step = 1 / static_cast<double>(i) - lost;
    digamma[i + 1] = digamma[i] + step;
    lost = digamma[i + 1] - digamma[i] - step;
  }
}

void require_no_ties(bool untied) {
  require(untied,
          "the data has ties: some row has k identical copies, so its k-th neighbour is at "
          "distance 0. Set noise_level above 0, or estimate on symbols");
}

}  // namespace detail
}  // namespace causent
