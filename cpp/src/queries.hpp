// Runs the tree kernels over all of their queries.
#pragma once

#include "causent/execution.hpp"
#include "kernels/kernels.hpp"
#include "parallel.hpp"

namespace causent::detail {

/// Packets in one piece of work: enough to pay for starting a thread, and few enough in a large
/// tree, where each may be slow, that a call can be cancelled promptly.
inline std::size_t packets_a_piece(const Tree& tree) {
  return tree.points.size() > 100'000 ? 8 : 64;
}

inline void find_nearest(const NearestJob& job, const Execution& execution) {
  parallel_for(job.queries.packets(), job.k > 100 ? 1 : packets_a_piece(job.tree), execution,
               [&](std::size_t begin, std::size_t end, const Execution&) {
                 kernels().nearest(job, begin, end);
               });
}

inline void count_in_range(const CountJob& job, const Tree& tree, const Execution& execution) {
  parallel_for(job.queries.packets(), packets_a_piece(tree), execution,
               [&](std::size_t begin, std::size_t end, const Execution&) {
                 kernels().count(job, tree, begin, end);
               });
}

}  // namespace causent::detail
