// Estimates whose errors are summed over independent units, which are runs of rows.
#pragma once

#include <optional>

#include "model/projection.hpp"

namespace causent::detail {

/// An estimate, each unit's part in its error, and the units' weights in it.
struct Measured {
  double value;
  std::vector<double> parts, weights;
};

/// Returns the mean of some rows. The units begin at the rows `firsts`.
Measured mean_of(const Shared<double>& values, const Times& firsts);

/// Returns the slope of y on x beside a projection, unless that leaves nothing of x.
std::optional<Measured> slope_of(const Shared<double>& x, const Shared<double>& y,
                                 const Projection& projection, const Times& firsts);

/// A unit draws the estimate to itself by its share of the weight, which hides that much of its
/// error (Bell and McCaffrey 2002). Restores that, and returns the degrees of freedom.
double restore(Measured& measured, std::size_t rows);

/// Returns a series centred and scaled, so that single precision holds it in any units; and the
/// scale.
std::pair<Series, double> in_units(const Shared<double>& series);

}  // namespace causent::detail
