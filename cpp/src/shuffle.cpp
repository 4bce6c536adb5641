#include "causent/shuffle.hpp"

#include <algorithm>
#include <numeric>

#include "parallel.hpp"
#include "random.hpp"
#include "require.hpp"
#include "staged.hpp"
#include "states.hpp"

namespace causent {
namespace {

using namespace detail;

template <class Draw>
Matrix<std::int32_t> draw_all(std::size_t count, std::size_t n, std::uint64_t seed,
                              const Execution& execution, Draw draw) {
  require_rows(n);
  require(count < std::size_t{1} << 31, "too many surrogates");
  Matrix<std::int32_t> table(count, n);
  parallel_for(count, 1 + 50'000 / n, execution,
               [&](std::size_t begin, std::size_t end, const Execution&) {
                 for (std::size_t s = begin; s < end; ++s) {
                   Random random(seed, s);
                   draw(random, &table(s));
                 }
               });
  return table;
}

}  // namespace

Matrix<std::int32_t> shuffle_among_neighbours(View<std::int32_t> neighbours, std::size_t count,
                                              std::uint64_t seed, const Execution& execution) {
  const std::size_t n = neighbours.rows(), k = neighbours.cols();
  require(k > 0, "each row needs a neighbour");
  require_row_numbers(neighbours, n);
  return draw_all(count, n, seed, execution, [&](Random& random, std::int32_t* rows) {
    std::vector<std::uint32_t> order(n);
    for (std::uint32_t i = 0; i < n; ++i) {
      const std::uint32_t j = random.below(i + 1);
      order[i] = order[j];
      order[j] = i;
    }
    std::vector<std::uint8_t> taken(n);
    std::vector<std::int32_t> open(k + 1);
    for (const std::uint32_t i : order) {
      std::uint32_t n_open = 0;
      for (std::size_t j = 0; j < k; ++j) {
        open[n_open] = neighbours(i, j);
        n_open += taken[neighbours(i, j)] == 0;
      }
      const std::uint32_t pick = random.below(n_open > 0 ? n_open : static_cast<std::uint32_t>(k));
      rows[i] = n_open > 0 ? open[pick] : neighbours(i, pick);
      taken[rows[i]] = 1;
    }
  });
}

Matrix<std::int32_t> shuffle_within_states(View<std::int32_t> symbols, std::size_t count,
                                           std::uint64_t seed, const Execution& execution) {
  const std::size_t n = symbols.rows();
  const States states(symbols, n);
  // The rows, state after state, and where each row's state begins among them.
  std::vector<std::uint32_t> starts(states.size + 1), members(n);
  for (const std::uint32_t state : states.ids) ++starts[state + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> next = starts;
  for (std::uint32_t i = 0; i < n; ++i) members[next[states.ids[i]]++] = i;

  return draw_all(count, n, seed, execution, [&](Random& random, std::int32_t* rows) {
    staged(  // Fisher-Yates, inside out
        n,
        [&](std::size_t at) {
          const std::uint32_t row = members[at], start = starts[states.ids[row]];
          return std::pair(
              row, members[start + random.below(static_cast<std::uint32_t>(at) - start + 1)]);
        },
        [&](std::size_t, auto pair) {
          const auto [row, other] = pair;
          rows[row] = rows[other];
          rows[other] = static_cast<std::int32_t>(row);
        });
  });
}

}  // namespace causent
