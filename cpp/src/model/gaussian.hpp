// Entropies and information of jointly normal series, in nats, by least squares.
#pragma once

#include <vector>

#include "causent/execution.hpp"
#include "causent/view.hpp"

namespace causent::detail {

/// The local values of H(X | Z). The columns should have about unit variance.
std::vector<double> gaussian_entropy(View<double> x, View<double> z);

/// The local values of I(X; Y | Z).
std::vector<double> gaussian_information(View<double> x, View<double> y, View<double> z);

/// I(X; Y | Z) for each `width` adjacent columns of `xs`.
std::vector<double> gaussian_information_batch(View<double> xs, std::size_t width, View<double> y,
                                               View<double> z, const Execution& execution);

}  // namespace causent::detail
