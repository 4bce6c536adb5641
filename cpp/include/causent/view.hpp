#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace causent {

namespace detail {

/// The number of values in a table. The bound is beyond any memory, and keeps sizes that derive
/// from it from overflowing.
inline std::size_t table_size(std::size_t rows, std::size_t cols) {
  constexpr std::size_t kMost = SIZE_MAX >> (sizeof(std::size_t) < 8 ? 4 : 24);
  if (rows > kMost || cols > kMost || (cols > 0 && rows > kMost / cols)) {
    throw std::length_error("a table is too large to fit in memory");
  }
  return rows * cols;
}

}  // namespace detail

/// A read-only table over the caller's memory, one row a sample. Strides count elements.
/// The default view has no columns, and stands for "nothing" where a table is optional.
template <class T>
class View {
 public:
  View() = default;
  View(const T* data, std::size_t rows, std::size_t cols, std::ptrdiff_t row_stride,
       std::ptrdiff_t col_stride)
      : data_(data), rows_(rows), cols_(cols), row_stride_(row_stride), col_stride_(col_stride) {
    if (detail::table_size(rows, cols) > 0 && data == nullptr) {
      throw std::invalid_argument("the data is null");
    }
  }
  /// A table stored row after row.
  View(const T* data, std::size_t rows, std::size_t cols = 1)
      : View(data, rows, cols, static_cast<std::ptrdiff_t>(cols), 1) {}
  /// One column.
  View(const std::vector<T>& column) : View(column.data(), column.size()) {}

  std::size_t rows() const { return rows_; }
  std::size_t cols() const { return cols_; }
  /// Unchecked, as std::vector's operator[] is.
  const T& operator()(std::size_t row, std::size_t col = 0) const { return *address(row, col); }

  /// `count` rows, from row `first` on.
  View slice(std::size_t first, std::size_t count) const { return block(first, count, 0, cols_); }
  /// `count` columns, from column `first` on.
  View columns(std::size_t first, std::size_t count = 1) const {
    return block(0, rows_, first, count);
  }

 private:
  View block(std::size_t row, std::size_t rows, std::size_t col, std::size_t cols) const {
    if (row > rows_ || rows > rows_ - row || col > cols_ || cols > cols_ - col) {
      throw std::out_of_range("the rows or columns lie outside the table");
    }
    const bool empty = rows == 0 || cols == 0;
    return {empty ? data_ : address(row, col), rows, cols, row_stride_, col_stride_};
  }
  const T* address(std::size_t row, std::size_t col) const {
    return data_ + static_cast<std::ptrdiff_t>(row) * row_stride_ +
           static_cast<std::ptrdiff_t>(col) * col_stride_;
  }

  const T* data_ = nullptr;
  std::size_t rows_ = 0, cols_ = 0;
  std::ptrdiff_t row_stride_ = 0, col_stride_ = 0;
};

/// A table that owns its values, stored row after row.
template <class T>
struct Matrix {
  Matrix() = default;
  Matrix(std::size_t n_rows, std::size_t n_cols)
      : rows(n_rows), cols(n_cols), values(detail::table_size(n_rows, n_cols)) {}

  T& operator()(std::size_t row, std::size_t col = 0) { return values[row * cols + col]; }
  const T& operator()(std::size_t row, std::size_t col = 0) const {
    return values[row * cols + col];
  }
  View<T> view() const {
    if (values.size() != rows * cols) throw std::invalid_argument("values must hold rows * cols");
    return {values.data(), rows, cols};
  }
  operator View<T>() const { return view(); }

  std::size_t rows = 0, cols = 0;
  std::vector<T> values;
};

}  // namespace causent
