#pragma once

#include <cstddef>
#include <functional>

#include "causent/execution.hpp"

namespace causent::detail {

/// Runs task(begin, end, nested) over 0 .. count in pieces of `grain`, which do not depend on the
/// number of workers. `nested` is a one-worker execution that lets a long piece be cancelled.
/// The first exception, from a task or from `execution.poll`, is rethrown once all threads end.
void parallel_for(std::size_t count, std::size_t grain, const Execution& execution,
                  const std::function<void(std::size_t, std::size_t, const Execution&)>& task);

}  // namespace causent::detail
