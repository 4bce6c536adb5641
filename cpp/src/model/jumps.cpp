#include "model/jumps.hpp"

#include <cmath>

namespace causent::detail {

Jump best_jump(const double* residual, double noise, Table<const double> axes, const double* values,
               const std::vector<std::size_t>& order, std::size_t side, double bar) {
  const std::size_t count = order.size();
  std::vector<double> sums(count + 1);
  for (std::size_t i = 0; i < count; ++i) sums[i + 1] = sums[i] + residual[order[i]];
  std::size_t middle = 0;
  double largest = 0;
  for (std::size_t i = side; i + side <= count; ++i) {
    const double leap = std::abs(sums[i + side] - 2 * sums[i] + sums[i - side]);
    if (leap > largest) largest = leap, middle = i;
  }
  if (!(largest * largest > bar * static_cast<double>(side) * noise)) return {};

  // The exact score of each step near the best, which allows for the axes.
  const std::size_t first = std::max<std::size_t>(middle - side, 1);
  std::vector<double> flags(axes.cols);
  for (std::size_t i = 0; i + 1 < first; ++i) flags[order[i]] = 1;
  std::vector<double> below = products({flags.data()}, axes.starts(), axes.cols);
  Jump best;
  for (std::size_t cut = first; cut <= std::min(middle + side, count - 1); ++cut) {
    const std::size_t last = order[cut - 1];
    double energy = cut - static_cast<double>(cut) * cut / count;
    for (std::size_t a = 0; a < axes.rows; ++a) {
      below[a] += axes[a][last];
      energy -= below[a] * below[a];
    }
    const double score = sums[cut] * sums[cut] / std::max(energy, 1.0) / noise;
    if (score > best.score && values[last] != values[order[cut]]) best = {score, values[last]};
  }
  return best;
}

}  // namespace causent::detail
