#include "model/products.hpp"

#include <set>

namespace causent::detail {

Grid product_scores(const Sheet& shapes, const Series& response, bool sandwich) {
  constexpr std::size_t kChunk = 1024;  // rows
  constexpr double kRidge = 1e-3;
  const std::size_t count = shapes.size(), width = std::min(kChunk, response.size());
  Grid sums(count, count), variances(count, sandwich ? count : 1);
  const Shared<float> room(2 * count * kChunk);
  const Table<float> plain{room.room(), count, width, kChunk}, weighted = plain.part(count, count);
  for (std::size_t first = 0; first < response.size(); first += kChunk) {
    const std::size_t size = std::min(kChunk, response.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      fill(plain[i], size, same, shapes[i].begin() + first);
      fill(weighted[i], size, product, shapes[i].begin() + first, response.begin() + first);
    }
    const Starts<const float> a = weighted.starts(), b = plain.starts();
    kernels().tables.add_single_products({a, b, size, true, sums.data});
    if (sandwich) {
      const auto square = [](float value) { return value * value; };
      for (std::size_t i = 0; i < 2 * count; ++i) fill(plain[i], size, square, plain[i]);
      kernels().tables.add_single_products({a, b, size, true, variances.data});
    }
    for (std::size_t i = 0; !sandwich && i < count; ++i)
      kernels().tables.add_single_products({{a[i]}, {a[i]}, size, false, variances[i]});
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double variance =
          sandwich ? variances[i][j] : std::min(variances[i][0], variances[j][0]);
      sums[i][j] *= sums[i][j] / (variance + kRidge);
    }
  }
  return sums;
}

Product likeliest_product(const std::vector<Factor>& factors, const Sheet& responses,
                          bool sandwich) {
  Sheet shapes;
  std::vector<double> logs;
  std::set<std::int64_t> lags;
  for (const Factor& factor : factors)
    shapes.push_back(factor.shape), logs.push_back(std::log(factor.weight)),
        lags.insert(factor.lag);
  // One lag for both is as likely as all other pairs.
  const double alike = lags.size(), log_alike = std::log(alike);
  Product best{0, 0, -HUGE_VAL};
  double top = -HUGE_VAL, all = 0;
  for (const Series& response : responses) {
    const Grid scores = product_scores(shapes, response, sandwich);
    for (std::size_t i = 0; i < factors.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const Factor &a = factors[i], &b = factors[j];
        if (a.owner == b.owner || (a.held && b.held)) continue;
        all += a.weight * b.weight * (a.lag == b.lag ? alike : 1);
        const double log_weight = logs[i] + logs[j] + (a.lag == b.lag ? log_alike : 0);
        if (const double score = scores[i][j] + 2 * log_weight; score > top)
          top = score, best = {j, i, log_weight};
      }
    }
  }
  if (all > 0) best.log_share -= std::log(all);
  return best;
}

}  // namespace causent::detail
