#pragma once

#include <numeric>
#include <utility>
#include <vector>

namespace causent {

/// An information measure in nats, and the local values, one a row, whose mean it is.
struct Estimate {
  explicit Estimate(std::vector<double> local_values)
      : local(std::move(local_values)),
        value(std::accumulate(local.begin(), local.end(), 0.0) /
              static_cast<double>(local.size())) {}

  std::vector<double> local;
  double value;
};

}  // namespace causent
