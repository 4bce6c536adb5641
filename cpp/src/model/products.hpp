// Parents that tell nothing one at a time: a screen of the products of pairs.
#pragma once

#include "model/table.hpp"

namespace causent::detail {

/// Returns z^2 of the product of shapes i and j against a response, for j < i. The variance is the
/// `sandwich`, or else the classical one.
Grid product_scores(const Sheet& shapes, const Series& response, bool sandwich);

/// A series that may be one of a product's two.
struct Factor {
  Series shape;
  std::size_t owner;  ///< one variable's shapes are not multiplied with each other
  std::int64_t lag;
  double weight;
  bool held;  ///< by the conditions, which have their own products
};

/// Two factors, and the log of their share of all pairs' weight.
struct Product {
  std::size_t first, second;
  double log_share;
};

/// Returns the product that is likeliest to tell of a response. With none, its share is -infinity.
Product likeliest_product(const std::vector<Factor>& factors, const Sheet& responses,
                          bool sandwich);

}  // namespace causent::detail
