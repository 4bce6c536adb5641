#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <stdexcept>

#include "causent/view.hpp"

namespace causent::detail {

inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

/// Rows are numbered in 32 bits.
inline void require_rows(std::size_t rows) {
  require(rows > 0, "the data has no rows");
  require(rows < std::size_t{1} << 31, "the data has more than 2^31 - 1 rows");
}

/// A table with no columns is absent, and fits any number of rows.
template <class T>
void require_same_rows(View<T> table, std::size_t rows) {
  require(table.cols() == 0 || table.rows() == rows, "the tables differ in their number of rows");
}

inline void require_row_numbers(View<std::int32_t> table, std::size_t rows) {
  bool valid = true;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    for (std::size_t c = 0; c < table.cols(); ++c)
      valid &= static_cast<std::size_t>(table(i, c)) < rows;
  }
  require(valid, "a row number is out of range");
}

/// The bound keeps differences and their squares finite.
inline void require_finite(View<double> table) {
  bool finite = true;
  for (std::size_t c = 0; c < table.cols(); ++c) {
    for (std::size_t i = 0; i < table.rows(); ++i) finite &= std::abs(table(i, c)) < 1e150;
  }
  require(finite, "the data holds NaN, infinity or a value beyond 1e150");
}

}  // namespace causent::detail
