// Entropies and information of jointly normal series, in nats, by least squares.
#pragma once

#include <vector>

#include "causent/execution.hpp"
#include "causent/view.hpp"
#include "model/series.hpp"

namespace causent::detail {

/// The local values of H(X | Z). The columns should have about unit variance.
std::vector<double> gaussian_entropy(View<double> x, View<double> z);

struct Informations {
  /// Each source's local values of I(X; Y | Z and the other sources).
  std::vector<Shared<double>> local;
  /// The source that tells most, then the one that tells most beside that, and so on.
  std::vector<std::size_t> order;
};

/// The sources are adjacent columns of `xs`, of these widths.
Informations gaussian_informations(View<double> xs, const std::vector<std::size_t>& widths,
                                   View<double> y, View<double> z);

/// I(X; Y | Z) for each `width` adjacent columns of `xs`.
std::vector<double> gaussian_information_batch(View<double> xs, std::size_t width, View<double> y,
                                               View<double> z, const Execution& execution);

}  // namespace causent::detail
