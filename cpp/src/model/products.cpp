#include "model/products.hpp"

#include <set>

namespace causent::detail {

Grid product_scores(const Sheet& shapes, const Series& response, bool sandwich) {
  constexpr std::size_t kChunk = 1024;  // rows
  constexpr double kRidge = 1e-3;
  const std::size_t count = shapes.size();
  Grid sums(count, count), variances(count, sandwich ? count : 1);
  const auto add = [](const Sheet& a, const Sheet& b, const Grid& out) {
    kernels().tables.add_products[kSingle]({starts(a), starts(b), a[0].size(), true, out.data});
  };
  for (std::size_t first = 0; count > 0 && first < response.size(); first += kChunk) {
    const std::size_t size = std::min(kChunk, response.size() - first);
    Sheet plain, weighted;
    for (const Series& shape : shapes) {
      plain.push_back(shape.part(first, size));
      weighted.push_back(map(product, plain.back(), response.part(first, size)));
    }
    add(weighted, plain, sums);
    for (std::size_t i = 0; i < count; ++i) {
      if (sandwich) {
        update(plain[i], squared), update(weighted[i], squared);
      } else {
        variances[i][0] += sum(squared, weighted[i]);
      }
    }
    if (sandwich) add(weighted, plain, variances);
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
