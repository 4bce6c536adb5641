#include "brute_force.hpp"
#include "check.hpp"
#include "tables.hpp"

using namespace causent;
using namespace tests;

// The wider alphabets do not fit a table of all combinations, and are hashed.
TEST(symbol_estimates_equal_brute_force) {
  for (const double alphabet : {1.0, 3.0, 40.0, -1e9}) {
    for (const std::size_t z_width : {0, 1, 2}) {
      const Matrix<std::int32_t> table = quantized(reals(100, 5), alphabet);
      const Symbols x = table.view().columns(0, 2), y = table.view().columns(2);
      const Symbols z = table.view().columns(3, z_width);
      CHECK_CLOSE(symbol_mutual_information(x, y, z).local, brute_force::information(x, y, z));
      CHECK_CLOSE(symbol_entropy(x, z).local, brute_force::information(x, x, z));
    }
  }
}

TEST(the_symbol_batch_equals_single_estimates) {
  const Matrix<std::int32_t> table = quantized(reals(200, 9), 3);
  const Symbols xs = table.view().columns(0, 6), ys = table.view().columns(6, 2);
  const Symbols z = table.view().columns(8);
  std::vector<double> expected;
  for (std::size_t a = 0; a < 3; ++a) {
    for (std::size_t b = 0; b < 2; ++b) {
      expected.push_back(symbol_mutual_information(xs.columns(2 * a, 2), ys.columns(b), z).value);
    }
  }
  CHECK_CLOSE(symbol_mutual_information_batch(xs, 2, ys, 1, z).values, expected);
}

TEST(byte_information_equals_the_general_estimate) {
  for (const std::size_t rows : {1, 7, 2100}) {
    for (const double alphabet : {2.0, 20.0}) {
      const Matrix<std::int32_t> columns = quantized(reals(3, rows), alphabet);
      const std::vector<std::uint8_t> bytes(columns.values.begin(), columns.values.end());
      const auto wide = [&](std::size_t c) { return Symbols(&columns(c), rows); };
      const auto narrow = [&](std::size_t c) { return Bytes(&bytes[c * rows], rows); };
      CHECK_CLOSE({byte_mutual_information(narrow(0), narrow(1), narrow(2))},
                  {symbol_mutual_information(wide(0), wide(1), wide(2)).value});
    }
  }
}

TEST(byte_information_bears_alphabets_that_fill_a_byte_or_leave_it_empty) {
  const std::vector<std::vector<unsigned>> alphabets = {
      {2, 2, 2, 2, 2, 2, 2, 2, 2, 2}, {1, 256, 1, 16, 16}, {3, 5, 17, 2, 255}, {256, 256, 3}};
  const std::size_t rows = 1200;
  std::mt19937 random(0);
  for (const auto& sizes : alphabets) {
    std::vector<std::int32_t> values;
    for (const unsigned size : sizes) {
      for (std::size_t i = 0; i < rows; ++i)
        values.push_back(static_cast<std::int32_t>(random() % size));
    }
    const std::vector<std::uint8_t> bytes(values.begin(), values.end());
    const Symbols wide(values.data(), rows, sizes.size(), 1, rows);
    const Bytes narrow(bytes.data(), rows, sizes.size(), 1, rows);
    const std::size_t given = sizes.size() - 2;
    CHECK_CLOSE({byte_mutual_information(narrow.columns(given + 1), narrow.columns(given),
                                         narrow.columns(0, given))},
                {symbol_mutual_information(wide.columns(given + 1), wide.columns(given),
                                           wide.columns(0, given))
                     .value});
  }
}

TEST(joint_states_are_numbered_as_they_appear) {
  const std::int32_t table[] = {INT32_MAX, 0, INT32_MIN, 0, INT32_MAX, 0, INT32_MIN, -1};
  CHECK(joint_states({table, 4, 2}) == std::vector<std::int32_t>{0, 1, 0, 2});
}
