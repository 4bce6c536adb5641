#pragma once

#include <cstddef>
#include <vector>

namespace causent {

/// A read-only table over the caller's memory, one row a sample. Strides count elements.
/// The default view has no columns, and stands for "nothing" where a table is optional.
template <class T>
class View {
 public:
  View() = default;
  View(const T* data, std::size_t rows, std::size_t cols, std::ptrdiff_t row_stride,
       std::ptrdiff_t col_stride)
      : data_(data), rows_(rows), cols_(cols), row_stride_(row_stride), col_stride_(col_stride) {}
  /// A table stored row after row.
  View(const T* data, std::size_t rows, std::size_t cols = 1)
      : View(data, rows, cols, static_cast<std::ptrdiff_t>(cols), 1) {}
  /// One column.
  View(const std::vector<T>& column) : View(column.data(), column.size()) {}

  std::size_t rows() const { return rows_; }
  std::size_t cols() const { return cols_; }
  const T& operator()(std::size_t row, std::size_t col = 0) const { return *address(row, col); }

  /// `count` rows, from row `first` on.
  View slice(std::size_t first, std::size_t count) const {
    return {address(first, 0), count, cols_, row_stride_, col_stride_};
  }
  /// `count` columns, from column `first` on.
  View columns(std::size_t first, std::size_t count = 1) const {
    return {address(0, first), rows_, count, row_stride_, col_stride_};
  }

 private:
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
      : rows(n_rows), cols(n_cols), values(n_rows * n_cols) {}

  T& operator()(std::size_t row, std::size_t col = 0) { return values[row * cols + col]; }
  const T& operator()(std::size_t row, std::size_t col = 0) const {
    return values[row * cols + col];
  }
  View<T> view() const { return {values.data(), rows, cols}; }
  operator View<T>() const { return view(); }

  std::size_t rows = 0, cols = 0;
  std::vector<T> values;
};

}  // namespace causent
