#include <algorithm>
#include <set>

#include "check.hpp"
#include "tables.hpp"

using namespace causent;
using namespace tests;

TEST(a_shuffle_within_states_permutes_each_state) {
  const Matrix<std::int32_t> states = quantized(reals(60, 1), 3);
  const Matrix<std::int32_t> table = shuffle_within_states(states, 5, 1);
  for (std::size_t s = 0; s < 5; ++s) {
    CHECK(std::set<std::int32_t>(&table(s), &table(s) + 60).size() == 60);
    CHECK(!std::is_sorted(&table(s), &table(s) + 60));
    for (std::size_t i = 0; i < 60; ++i) CHECK(states(table(s, i)) == states(i));
  }
  CHECK(table.values != shuffle_within_states(states, 5, 2).values);
}

TEST(a_shuffle_among_neighbours_draws_from_each_list) {
  const Matrix<double> z = reals(60, 2);
  const Matrix<std::int32_t> lists = KdTree(z).nearest(z, 5).rows;
  const Matrix<std::int32_t> table = shuffle_among_neighbours(lists, 5, 1);
  for (std::size_t s = 0; s < 5; ++s) {
    CHECK(std::set<std::int32_t>(&table(s), &table(s) + 60).size() > 45);
    for (std::size_t i = 0; i < 60; ++i) CHECK(std::count(&lists(i), &lists(i) + 5, table(s, i)));
  }
}
