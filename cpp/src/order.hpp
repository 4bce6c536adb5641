#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "causent/view.hpp"

namespace causent::detail {

struct Keyed {
  double key;
  std::int32_t row;
};

/// Reorders the range so that no key before `nth` exceeds one from `nth` on.
void select(Keyed* first, Keyed* nth, Keyed* last);

/// The values of one column in ascending order, with their rows. NaNs are left out.
std::vector<Keyed> sorted(View<double> column);

}  // namespace causent::detail
