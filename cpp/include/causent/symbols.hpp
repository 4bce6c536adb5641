// Plug-in estimates on symbols, in nats. Any integers are symbols; memory is linear in the rows.
#pragma once

#include <cstdint>
#include <vector>

#include "causent/estimate.hpp"
#include "causent/execution.hpp"
#include "causent/view.hpp"

namespace causent {

using Symbols = View<std::int32_t>;

/// H(X | Z). An empty `z` gives H(X).
Estimate symbol_entropy(Symbols x, Symbols z = {});

/// I(X; Y | Z). An empty `z` gives I(X; Y).
Estimate symbol_mutual_information(Symbols x, Symbols y, Symbols z = {});

/// I(X_a; Y_b | Z) at (a, b), for each X_a of `x_width` adjacent columns in `xs`, and each Y_b of
/// `y_width` adjacent columns in `ys`.
Matrix<double> symbol_mutual_information_batch(Symbols xs, std::size_t x_width, Symbols ys,
                                               std::size_t y_width, Symbols z = {},
                                               const Execution& execution = {});

using Bytes = View<std::uint8_t>;
constexpr std::size_t kMostByteStates = std::size_t{1} << 22;

/// The value of I(X; Y | Z) alone, in one quick pass, for small alphabets. Each column must be
/// contiguous, and the product over columns of (largest symbol + 1) at most kMostByteStates.
double byte_mutual_information(Bytes x, Bytes y, Bytes z = {});

/// Numbers the distinct rows of `symbols` from 0, in order of first appearance.
std::vector<std::int32_t> joint_states(Symbols symbols);

}  // namespace causent
