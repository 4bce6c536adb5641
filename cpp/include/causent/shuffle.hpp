// Surrogates, as tables of row numbers: in surrogate s, row i takes its value from row table(s, i).
// Each surrogate has its own random stream.
#pragma once

#include <cstdint>

#include "causent/execution.hpp"
#include "causent/view.hpp"

namespace causent {

/// Each row draws from its own list of `neighbours`, without replacement where it can (Runge 2018).
/// The lists come from KdTree::nearest on the conditioning set, and so hold the row itself.
Matrix<std::int32_t> shuffle_among_neighbours(View<std::int32_t> neighbours, std::size_t count,
                                              std::uint64_t seed, const Execution& execution = {});

/// Permutes the rows that share a state, which is their row of `symbols`.
Matrix<std::int32_t> shuffle_within_states(View<std::int32_t> symbols, std::size_t count,
                                           std::uint64_t seed, const Execution& execution = {});

}  // namespace causent
