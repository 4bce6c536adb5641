#include "parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <vector>

namespace causent::detail {
namespace {

struct Stopped {};

/// More would gain nothing, and could use up the threads that the process may have.
constexpr std::size_t kMostThreads = 1024;

}  // namespace

void parallel_for(std::size_t count, std::size_t grain, const Execution& execution,
                  const std::function<void(std::size_t, std::size_t, const Execution&)>& task) {
  const std::size_t pieces = (count + grain - 1) / grain;
  std::atomic<std::size_t> next{0};
  std::atomic<bool> stop{false};

  const auto work = [&](bool is_caller) {
    const Execution nested{1, [&] {
                             if (stop) throw Stopped{};
                             if (is_caller && execution.poll) execution.poll();
                           }};
    try {
      for (std::size_t piece = next++; piece < pieces; piece = next++) {
        nested.poll();
        task(piece * grain, std::min(count, (piece + 1) * grain), nested);
      }
    } catch (const Stopped&) {
      // Not ours if `stop` is unset: an enclosing loop is stopping.
      if (!stop.exchange(true)) throw;
    } catch (...) {
      stop = true;
      throw;
    }
  };

  // A future from std::async joins its thread when destroyed, also while unwinding.
  std::vector<std::future<void>> helpers;
  try {
    for (std::size_t i = 1; i < std::min({execution.workers, pieces, kMostThreads}); ++i) {
      helpers.push_back(std::async(std::launch::async, work, false));
    }
    work(true);
    for (auto& helper : helpers) {
      while (helper.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        if (execution.poll) execution.poll();
      }
      helper.get();
    }
  } catch (...) {
    stop = true;
    throw;
  }
}

}  // namespace causent::detail
