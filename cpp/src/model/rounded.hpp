// Series in 16 bits, for a quick look. They take half the memory, and half the time to multiply.
#pragma once

#include "model/series.hpp"

namespace causent::detail {

/// Whole multiples of a unit, to about a three-thousandth of the series' size, and then some zeros.
struct Rounded {
  using Job = ProductJob<std::int16_t>;

  Shared<std::int16_t> values;
  double unit = 0;
};

/// Returns them side by side in memory. One that is absent, or all zero, has no values.
std::vector<Rounded> rounded(const Sheet& table);

}  // namespace causent::detail
