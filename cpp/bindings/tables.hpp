// Between numpy and the model's tables.
#pragma once

#include <optional>

#include "common.hpp"
#include "model/table.hpp"
#include "require.hpp"

namespace causent::bindings {

using detail::require;
using detail::Table;

template <class T>
using Dense = py::array_t<T, py::array::c_style | py::array::forcecast |
                                 py::detail::npy_api::NPY_ARRAY_ALIGNED_>;
using Numbers = const Dense<double>&;
using Rows = const Dense<std::int64_t>&;

template <class T>
std::size_t size(const T& array, py::ssize_t axis) {
  return static_cast<std::size_t>(array.shape(axis));
}

/// The array is replaced by a copy unless each of its series is unbroken, as a slice's is.
template <class T>
Table<const T> table(Array<T>& array) {
  require(array.ndim() == 2 && array.shape(1) > 0, "expected a table of series");
  constexpr py::ssize_t kSize = sizeof(T);
  if (array.strides(1) != kSize) array = Dense<T>(array);
  return {array.data(), size(array, 0), size(array, 1), array.strides(0) / kSize};
}

/// Table i of an array of 3 dimensions.
inline Table<const double> layer(Numbers array, std::size_t i) {
  const std::size_t rows = size(array, 1), cols = size(array, 2);
  return {array.data() + i * rows * cols, rows, cols};
}

inline std::size_t layers(Numbers array) {
  require(array.ndim() == 3 && array.shape(1) > 0 && array.shape(2) > 0, "expected some tables");
  return size(array, 0);
}

template <class T>
std::vector<T> listed(const Dense<T>& array) {
  return std::vector<T>(array.data(), array.data() + array.size());
}

/// A new array, and the same as a table along its last axis.
template <class T>
struct Result : Table<T> {
  explicit Result(const std::vector<std::size_t>& shape) : Table<T>{nullptr, 0, 0}, array(shape) {
    const std::size_t length = shape.back();
    *static_cast<Table<T>*>(this) = {array.mutable_data(), length ? array.size() / length : 0,
                                     length};
  }
  py::array_t<T> array;
};

/// Lets go of the GIL, unless `work` numbers take less time than to get it back.
struct Unlocked {
  explicit Unlocked(std::size_t work) {
    if (work > 200'000) released.emplace();
  }
  std::optional<py::gil_scoped_release> released;
};

}  // namespace causent::bindings
