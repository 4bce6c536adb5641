// The small sums of the default test's model, which Python would take in many passes.
// A table here holds one series in each row.
#pragma once

#include <cstddef>
#include <cstdint>

#include "causent/view.hpp"

namespace causent::detail {

template <class T>
struct Table {
  T* data;
  std::size_t rows, cols;
  T* operator[](std::size_t row) const { return data + row * cols; }
};

/// Fills the zeroed `out` so that out * gram * out' is 1 or 0 on the diagonal, and 0 elsewhere.
/// A series that keeps no more than `least` of energy gets a row of zeros. With `in_order`, row i
/// is series i less those before it; otherwise the largest comes next, which is steadier.
void whiten(Table<const double> gram, double least, bool in_order, Table<double> out);

/// out[t] = input[t] + slopes[0] out[t - 1] + slopes[1] out[t - 2] + ...
void recurse(const double* input, std::size_t size, View<double> slopes, double* out);

/// The covariances of the series values[taken[i][t]], and their means.
void lag_moments(const double* values, Table<const std::int32_t> taken, Table<double> covariance,
                 double* means);

/// out[t] = the sum of taps[i] values[taken[i][t]], less the mean of that.
void lag_filter(const double* values, Table<const std::int32_t> taken, const double* taps,
                double* out);

/// For an axis q and each response r with its weights s: the sums of q r, q^2 s and q^3 r, in that
/// order for each; and last the sum of q^4.
void score_moments(const double* axis, Table<const double> responses, Table<const double> weights,
                   double* out);

}  // namespace causent::detail
