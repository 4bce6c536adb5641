#include "model/units.hpp"

#include <cfloat>
#include <numeric>

#include "model/tuning.hpp"

namespace causent::detail {
namespace {

/// Returns the estimate whose rows have these terms and weights: the ratio of their sums.
template <class Term, class Weight>
Measured ratio(std::size_t rows, const Times& firsts, Term term, Weight weight) {
  const std::size_t count = firsts.size();
  Measured found{0, std::vector<double>(count), std::vector<double>(count)};
  double all = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t first = firsts[i], size = (i + 1 < count ? firsts[i + 1] : rows) - first;
    found.value += found.parts[i] = total(size, [=](std::size_t t) { return term(first + t); });
    all += found.weights[i] = total(size, [=](std::size_t t) { return weight(first + t); });
  }
  found.value /= all;
  for (std::size_t i = 0; i < count; ++i)
    found.parts[i] = (found.parts[i] - found.value * found.weights[i]) / all;
  return found;
}

double sum_of(const std::vector<double>& all) {
  return std::accumulate(all.begin(), all.end(), 0.0);
}

}  // namespace

Measured mean_of(const Shared<double>& values, const Times& firsts) {
  return ratio(
      values.size(), firsts, [in = values.begin()](std::size_t t) { return in[t]; },
      [](std::size_t) { return 1.0; });
}

std::optional<Measured> slope_of(const Shared<double>& x, const Shared<double>& y,
                                 const Projection& projection, const Times& firsts) {
  Sheet both(2);
  double of_x, of_y;
  std::tie(both[0], of_x) = in_units(x), std::tie(both[1], of_y) = in_units(y);
  const double least = tuning.predicted * energy(both[0]), rows = x.size();
  both = projection.left(std::move(both), kDouble);
  const float *const z = both[0].begin(), *const left = both[1].begin();
  Measured slope = ratio(
      x.size(), firsts, [=](std::size_t t) { return double{z[t]} * left[t]; },
      [=](std::size_t t) { return double{z[t]} * z[t]; });
  if (!(sum_of(slope.weights) > least)) return {};
  const double fitted = std::sqrt(rows / std::max(rows - projection.size() - 1, 1.0));
  slope.value *= of_y / of_x;
  for (double& part : slope.parts) part *= of_y / of_x * fitted;
  return slope;
}

double restore(Measured& measured, std::size_t rows) {
  const double all = sum_of(measured.weights);
  double squares = 0;
  for (std::size_t i = 0; i < measured.parts.size(); ++i) {
    const double share = measured.weights[i] / all;
    measured.parts[i] /= std::sqrt(std::max(1 - share, 1.0 / rows));
    squares += share * share;
  }
  return std::max(1 / squares - 1, 1.0);
}

std::pair<Series, double> in_units(const Shared<double>& series) {
  const double middle = sum(same, series) / series.size();
  const double size = sum([=](double x) { return std::abs(x - middle); }, series) / series.size();
  const double unit = size > DBL_MIN ? size : 1;
  return {map([=, by = 1 / unit](double x) { return (x - middle) * by; }, series), unit};
}

}  // namespace causent::detail
