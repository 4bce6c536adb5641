// Tables in one piece of memory, and the matrix products of series.
#pragma once

#include "model/series.hpp"

namespace causent::detail {

template <class T>
struct Table {
  T* data;
  std::size_t rows, cols;
  std::ptrdiff_t step = static_cast<std::ptrdiff_t>(cols);

  T* operator[](std::size_t row) const { return data + static_cast<std::ptrdiff_t>(row) * step; }
  operator Table<const T>() const { return {data, rows, cols, step}; }
  Starts<const T> starts() const {
    Starts<const T> all(rows);
    for (std::size_t i = 0; i < rows; ++i) all[i] = (*this)[i];
    return all;
  }
};

/// A table that owns its numbers, which start at 0.
template <class T>
struct Owned : Table<T> {
  Owned(std::size_t count, std::size_t length)
      : Table<T>{new T[count * length](), count, length}, owner(this->data) {}
  std::unique_ptr<T[]> owner;
};
using Grid = Owned<double>;

inline Starts<const float> starts(const Sheet& sheet) {
  Starts<const float> all(sheet.size());
  for (std::size_t i = 0; i < sheet.size(); ++i) all[i] = sheet[i].begin();
  return all;
}

/// Copies a square table's lower triangle to its upper one.
inline void mirror(Table<double> square) {
  for (std::size_t i = 0; i < square.rows; ++i) {
    for (std::size_t j = 0; j < i; ++j) square[j][i] = square[i][j];
  }
}

/// Products in single precision serve a fit that leaves this share of each series' variance.
inline constexpr double kPlenty = 1e-2;

/// Returns a[i] . b[j].
inline Grid products(const Sheet& a, const Sheet& b, Precision precision = kDouble) {
  Grid sums(a.size(), b.size());
  const std::size_t length = a.empty() ? 0 : a[0].size();
  kernels().tables.add_products[precision]({starts(a), starts(b), length, &a == &b, sums.data});
  if (&a == &b) mirror(sums);
  return sums;
}

/// Writes out[i] = base[i] + the sum of slopes[i][j] basis[j]. See `BlendJob`.
inline void blend(const Sheet& base, const Sheet& basis, const double* slopes, const Sheet& out,
                  Precision precision) {
  Starts<float> places(out.size());
  for (std::size_t i = 0; i < out.size(); ++i) places[i] = out[i].room();
  const std::size_t length = out.empty() ? 0 : out[0].size();
  kernels().tables.blend[precision]({starts(base), starts(basis), slopes, length, places});
}

/// Returns each of some series times each of the others, row by row.
inline Sheet all_products(const Sheet& some, const Sheet& others) {
  Sheet table;
  for (const Series& one : some) {
    for (const Series& other : others) table.push_back(map(product, one, other));
  }
  return table;
}

inline Sheet spares(const Sheet& sheet) {
  Sheet out;
  out.reserve(sheet.size());
  for (const Series& series : sheet) out.push_back(series.spare());
  return out;
}

}  // namespace causent::detail
