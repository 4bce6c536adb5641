// A quick look at many sources, at several lags.
#pragma once

#include <cstdint>

#include "model/table.hpp"

namespace causent::detail {

/// Writes out[source][response, lag]: the sum of each source times each response `lag` later, over
/// the root of that response's energy. A response is given at `rows`, and counts only where its
/// `depth`, the reach of its past, holds the lag. The sums are in single precision.
void lagged_scores(Table<const float> sources, Table<const double> responses,
                   const std::int64_t* rows, const std::int64_t* depth,
                   const std::vector<std::int64_t>& lags, double ridge, Table<double> out);

}  // namespace causent::detail
