// The model's tables, which hold one series in each row.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

#include "kernels/kernels.hpp"

namespace causent::detail {

template <class T>
struct Table {
  T* data;
  std::size_t rows, cols;
  std::ptrdiff_t step = static_cast<std::ptrdiff_t>(cols);

  T* operator[](std::size_t row) const { return data + static_cast<std::ptrdiff_t>(row) * step; }
  operator Table<const T>() const { return {data, rows, cols, step}; }
  Table part(std::size_t first, std::size_t count) const {
    return {(*this)[first], count, cols, step};
  }
  template <class As = const T>
  Starts<As> starts() const {
    Starts<As> all(rows);
    for (std::size_t i = 0; i < rows; ++i) all[i] = (*this)[i];
    return all;
  }
};

/// A table that owns its numbers, which are not initialised.
struct Scratch : Table<double> {
  Scratch(std::size_t count, std::size_t length)
      : Table<double>{new double[count * length], count, length}, owner(data) {}
  std::unique_ptr<double[]> owner;
};

/// Returns a[i] . b[j], row after row.
inline std::vector<double> products(const Starts<const double>& a, const Starts<const double>& b,
                                    std::size_t length) {
  std::vector<double> sums(a.size() * b.size());
  const bool symmetric = &a == &b;
  kernels().tables.add_products({a, b, length, symmetric, sums.data()});
  for (std::size_t i = 0; symmetric && i < a.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) sums[j * a.size() + i] = sums[i * a.size() + j];
  }
  return sums;
}

/// Adds term(0), term(1), ... in several sums side by side, which a compiler may not do unasked.
template <class Term>
double total(std::size_t size, Term term) {
  constexpr std::size_t kSums = 8;
  double sums[kSums] = {}, sum = 0;
  std::size_t t = 0;
  for (; t + kSums <= size; t += kSums) {
    for (std::size_t k = 0; k < kSums; ++k) sums[k] += term(t + k);
  }
  for (; t < size; ++t) sum += term(t);
  for (const double part : sums) sum += part;
  return sum;
}

inline double dot(const double* a, const double* b, std::size_t size) {
  return total(size, [=](std::size_t t) { return a[t] * b[t]; });
}

}  // namespace causent::detail
