// The waves and the profiles of seasons. Times count from 0.
#pragma once

#include "model/series.hpp"

namespace causent::detail {

/// Returns the cosine and the sine of each of a frequency's first harmonics.
Sheet harmonics(const Times& times, double frequency, std::size_t count);

/// The mean of a series at each phase of a period, and the squares that those explain.
struct Profile {
  Profile(const Series& values, const Times& times, std::size_t period);

  std::vector<double> means;
  double explained = 0;
};

}  // namespace causent::detail
