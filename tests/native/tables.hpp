// Seeded tables, the same under every standard library.
#pragma once

#include <causent/causent.hpp>
#include <random>

namespace tests {

/// Uniform values, with a part that the columns of a row share.
inline causent::Matrix<double> reals(std::size_t rows, std::size_t cols, unsigned seed = 0) {
  std::mt19937 random(seed);
  causent::Matrix<double> table(rows, cols);
  for (std::size_t i = 0; i < rows; ++i) {
    const double shared = random() * 0x1p-33;
    for (std::size_t c = 0; c < cols; ++c) table(i, c) = shared + random() * 0x1p-32;
  }
  return table;
}

/// The whole parts of `scale` times the values.
inline causent::Matrix<std::int32_t> quantized(const causent::Matrix<double>& table, double scale) {
  causent::Matrix<std::int32_t> symbols(table.rows, table.cols);
  for (std::size_t i = 0; i < table.values.size(); ++i) {
    symbols.values[i] = static_cast<std::int32_t>(table.values[i] * scale);
  }
  return symbols;
}

}  // namespace tests
