#include <cstdlib>
#include <fstream>
#include <future>
#include <string>
#include <thread>

#include "check.hpp"
#include "tables.hpp"

using namespace causent;
using namespace tests;

namespace {

using Values = std::vector<double>;
using Call = std::function<Values(const Execution&)>;

Values as_values(const std::vector<std::int32_t>& whole) { return {whole.begin(), whole.end()}; }

/// Each function that takes an Execution, on enough data to be split among threads.
const std::vector<Call>& calls() {
  static const Matrix<double> table = reals(600, 11);
  static const Matrix<std::int32_t> symbols = quantized(reals(600, 40), 3);
  static const View<double> xs = table.view().columns(0, 9), x = xs.columns(0),
                            y = table.view().columns(9), z = table.view().columns(10);
  static const Symbols states = symbols.view().columns(0);
  static const KdTree tree(z);
  static const std::vector<Call> all{
      [](const Execution& e) { return tree.nearest(x, 3, e).distances.values; },
      [](const Execution& e) { return as_values(tree.count_within(x, y, e)); },
      [](const Execution& e) { return ksg_entropy(x, {}, {}, e).local; },
      [](const Execution& e) { return ksg_mutual_information(x, y, z, {}, e).local; },
      [](const Execution& e) {
        return ksg_mutual_information_batch(xs.columns(0, 2), 1, y, {}, {}, e);
      },
      [](const Execution& e) {
        return ksg_mutual_information_batch(xs.slice(0, 140), 1, y.slice(0, 140), z.slice(0, 140),
                                            {}, e);
      },
      [](const Execution& e) {
        return symbol_mutual_information_batch(symbols.view().columns(0, 4), 1, symbols, 1, {}, e)
            .values;
      },
      [](const Execution& e) { return as_values(shuffle_within_states(states, 90, 0, e).values); },
      [](const Execution& e) {
        return as_values(shuffle_among_neighbours(states, 90, 0, e).values);
      },
      [](const Execution& e) { return oscillators(Graph(2, {{0, 1}}), 0.1, 99, {}, e).values; },
      [](const Execution& e) { return anticipatory(0.1, 0.5, 99, {}, e).values; },
  };
  return all;
}

}  // namespace

TEST(results_do_not_depend_on_the_workers) {
  for (const Call& call : calls()) {
    const Values alone = call({0, {}});
    CHECK(call({2, {}}) == alone);
    CHECK(call({SIZE_MAX, {}}) == alone);
  }
}

TEST(a_tree_built_by_several_workers_gives_the_same_result) {
  const Matrix<double> x = reals(4200, 1);
  CHECK(ksg_entropy(x, {}, {}, {4, {}}).local == ksg_entropy(x).local);
}

TEST(calls_may_share_their_input_between_threads) {
  for (const Call& call : calls()) {
    std::future<Values> other = std::async(std::launch::async, call, Execution{});
    const Values own = call({});
    CHECK(other.get() == own);
  }
}

TEST(poll_runs_on_the_callers_thread) {
  for (const Call& call : calls()) {
    call({3,
          [caller = std::this_thread::get_id()] { CHECK(std::this_thread::get_id() == caller); }});
  }
}

TEST(an_exception_from_poll_cancels_the_call) {
  struct Cancelled {};
  for (const Call& call : calls()) {
    CHECK_THROWS(Cancelled, call({1, [] { throw Cancelled{}; }}));
    // With several workers, the others may finish all the work before the caller polls.
    for (const int allowed : {0, 2}) {
      int polls = 0;
      const auto poll = [&] {
        if (++polls > allowed) throw Cancelled{};
      };
      const bool cancelled = throws<Cancelled>([&] { call({3, poll}); });
      CHECK(cancelled == (polls > allowed));
    }
  }
}

#ifdef __linux__
TEST(one_worker_starts_no_thread) {
  const auto threads = [] {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "Threads:") continue;
    int count = 0;
    status >> count;
    return count;
  };
  const int before = threads();
  CHECK(before > 0);
  for (const Call& call : calls()) call({1, [&] { CHECK(threads() <= before); }});
}
#endif

TEST(the_environment_can_force_the_baseline) {
  const std::string name = instruction_set();
  CHECK(name == "baseline" || (name == "avx2" && !std::getenv("CAUSENT_SIMD")));
}
