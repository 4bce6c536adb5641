// P-values in logs, which do not underflow.
#pragma once

#include <cstddef>

namespace causent::detail {

/// The upper tail of the chi-square law. With no freedom it is 0.
double log_chi_square(double statistic, std::size_t freedom);

/// The weighted harmonic mean of some p-values (Wilson 2019).
double joined(const double* log_p, const double* weights, std::size_t count);

}  // namespace causent::detail
