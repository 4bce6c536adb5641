// Parents that tell nothing one at a time: a screen of the products of pairs.
#pragma once

#include <optional>
#include <set>

#include "model/table.hpp"

namespace causent::detail {

/// A series that may be one of a product's two.
struct Factor {
  Series shape;
  std::size_t owner;  ///< one variable's shapes are not multiplied with each other
  double weight = 1;
  std::int64_t lag = 0;
  bool held = false;  ///< by the conditions, which have their own products
};

/// Two factors; z^2 of their product by the sandwich; and the log of their share of all pairs'
/// weight.
struct Product {
  std::size_t first, second;
  double score, log_share;

  double evidence() const { return score + 2 * log_share; }
};

/// Returns the product that is likeliest to tell of a response, if there is any. Those of the
/// owners in `barred` are left out.
std::optional<Product> likeliest_product(
    const std::vector<Factor>& factors, const Sheet& responses,
    const std::set<std::pair<std::size_t, std::size_t>>& barred = {});

}  // namespace causent::detail
