// The strongest line in a series' periodogram.
#pragma once

#include "model/series.hpp"

namespace causent::detail {

/// A periodogram's highest point from some place on, and its power over the mean of all.
struct Peak {
  double place, height;
};

/// `spectrum` is that of an even number of times, with real and imaginary parts in turn. A parabola
/// fits a peak only with two points a cycle, so unless the series was `padded` for that, the points
/// halfway between are worked out.
Peak peak_of(const Series& spectrum, std::size_t first, bool padded);

/// Returns a frequency near a peak of a series' periodogram, moved to its top by Newton's step.
double sharpened(const Series& series, double frequency);

}  // namespace causent::detail
