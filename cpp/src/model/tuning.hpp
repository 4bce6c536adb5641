// The model's constants. `_model/tuning.py` has their values and reasons, and sets them on import.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace causent::detail {

/// One of the nested tests: on a source's first features, or on its first kinds of products.
struct NestedTest {
  bool of_products;
  std::size_t count;  ///< of features, or of kinds
  bool of_shape;      ///< of the residual, and not of its mean
  double weight;
};

struct Tuning {
  double rounding, predicted, margin, clip, floor, most_floor, least_spread, knee, state,
      rows_for_curves, straight_product, kept_rows;
  std::size_t rows_a_column, rows_a_level, features, noise_order, most_harmonics, short_lag;
  std::vector<double> calm_scales;
  std::array<double, 3> windows;
  std::vector<NestedTest> tests;
};

inline Tuning tuning;

}  // namespace causent::detail
