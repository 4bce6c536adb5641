#include "model/products.hpp"

namespace causent::detail {
namespace {

constexpr std::size_t kShortlist =
    24;  // products, by the classical variance, that get the sandwich
constexpr double kRidge = 1e-3;

/// The sums of a response times shapes i and j, for j < i; and the energy of it times each shape.
struct Sums {
  Sums(const std::vector<Factor>& factors, const Series& response)
      : of_pairs(factors.size(), factors.size()), energies(factors.size(), kRidge) {
    constexpr std::size_t kRows = 1024;  // at a time
    for (std::size_t first = 0; first < response.size(); first += kRows) {
      const Series part = response.part(first, std::min(kRows, response.size() - first));
      Sheet plain, weighted;
      for (std::size_t i = 0; i < factors.size(); ++i) {
        plain.push_back(factors[i].shape.part(first, part.size()));
        weighted.push_back(map(product, plain[i], part));
        energies[i] += sum(squared, weighted[i]);
      }
      kernels().tables.add_products[kSingle](
          {starts(weighted), starts(plain), part.size(), true, of_pairs.data});
    }
  }

  Grid of_pairs;
  std::vector<double> energies;
};

}  // namespace

std::optional<Product> likeliest_product(
    const std::vector<Factor>& factors, const Sheet& responses,
    const std::set<std::pair<std::size_t, std::size_t>>& barred) {
  std::vector<double> logs;
  std::set<std::int64_t> lags;
  for (const Factor& factor : factors)
    logs.push_back(std::log(factor.weight)), lags.insert(factor.lag);
  // One lag for both is as likely as all other pairs.
  const double alike = lags.size(), log_alike = std::log(alike);
  const auto better = [](const Product& a, const Product& b) {
    return a.evidence() > b.evidence();
  };
  std::optional<Product> best;
  double all = 0;
  for (const Series& response : responses) {
    const Sums sums(factors, response);
    std::vector<Product> shortlist;
    for (std::size_t i = 0; i < factors.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const Factor &a = factors[j], &b = factors[i];
        if (a.owner == b.owner || (a.held && b.held) || barred.count({a.owner, b.owner})) continue;
        all += a.weight * b.weight * (a.lag == b.lag ? alike : 1);
        const Product one{
            j, i, squared(sums.of_pairs[i][j]) / std::max(sums.energies[i], sums.energies[j]),
            logs[i] + logs[j] + (a.lag == b.lag ? log_alike : 0)};
        if (shortlist.size() == kShortlist && !better(one, shortlist.back())) continue;
        shortlist.insert(std::upper_bound(shortlist.begin(), shortlist.end(), one, better), one);
        if (shortlist.size() > kShortlist) shortlist.pop_back();
      }
    }
    for (Product one : shortlist) {
      const double variance = sum([](float a, float b, float r) { return squared(a * b * r); },
                                  factors[one.first].shape, factors[one.second].shape, response);
      one.score = squared(sums.of_pairs[one.second][one.first]) / (variance + kRidge);
      if (!best || better(one, *best)) best = one;
    }
  }
  if (best) best->log_share -= std::log(all);
  return best;
}

}  // namespace causent::detail
