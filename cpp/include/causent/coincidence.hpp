#pragma once

#include <cstdint>

#include "causent/execution.hpp"
#include "causent/view.hpp"

namespace causent {

/// Scores of dependence between many sources and many surrogates of one target, given Z.
///
/// They rest on KSG's four counts, with radii that no surrogate changes. Of a row's n_z nearest
/// neighbours in Z, n_xz are near it in the rank of X, n_yz in the rank of Y, and n_xyz in both.
/// The score is the sum over rows of n_z n_xyz - n_xz n_yz. It has no unit, and means something
/// only beside the scores of surrogates. The cost is linear in the rows.
///
/// Source a is `x_width` adjacent columns of `xs`, with NaN where it is missing. `surrogates` has
/// one row of row numbers for each version of `y` (see shuffle.hpp). `z` should be standardized.
/// Rows 2a and 2a + 1 of the result hold source a's scores at a coarse and a fine scale of X.
Matrix<double> coincidence_scores(View<double> xs, std::size_t x_width, View<double> y,
                                  View<std::int32_t> surrogates, View<double> z = {},
                                  const Execution& execution = {});

}  // namespace causent
