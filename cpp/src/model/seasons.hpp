// The waves and the profiles of seasons. Times count from 0.
#pragma once

#include "model/series.hpp"

namespace causent::detail {

/// Returns the cosine and the sine of each of a frequency's first harmonics.
Sheet harmonics(const Times& times, double frequency, std::size_t count);

/// For each phase of a period: the sum of its values, and their number.
struct Profile {
  Profile(const Series& values, const Times& times, std::size_t period);

  std::vector<double> sums, counts;
};

}  // namespace causent::detail
