// Where a residual leaps along one condition.
#pragma once

#include <cstdint>

#include "model/table.hpp"

namespace causent::detail {

/// A squared score, and the condition's greatest value below the leap.
struct Jump {
  double score = 0, value = 0;
};

/// `order` has the residual's rows by their `values`, and `axes` the fit's. The leap is sought
/// between the means of `side` rows each way, and gets a score only if that nears `bar`.
Jump best_jump(const double* residual, double noise, Table<const double> axes, const double* values,
               const std::vector<std::size_t>& order, std::size_t side, double bar);

}  // namespace causent::detail
