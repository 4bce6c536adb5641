#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "causent/execution.hpp"
#include "causent/view.hpp"

namespace causent::bindings {

namespace py = pybind11;

/// An aligned array of T, in any layout; other dtypes are converted.
template <class T>
using Array = py::array_t<T, py::array::forcecast | py::detail::npy_api::NPY_ARRAY_ALIGNED_>;
using Reals = const Array<double>&;

/// A vector is one column.
template <class T>
View<T> view(const Array<T>& array) {
  if (array.ndim() != 1 && array.ndim() != 2) throw py::value_error("expected 1 or 2 dimensions");
  const py::ssize_t size = sizeof(T);
  const auto rows = static_cast<std::size_t>(array.shape(0));
  if (array.ndim() == 1) return {array.data(), rows, 1, array.strides(0) / size, 0};
  return {array.data(), rows, static_cast<std::size_t>(array.shape(1)), array.strides(0) / size,
          array.strides(1) / size};
}

/// Hands the memory to numpy, without a copy.
template <class T>
py::array_t<T> to_numpy(std::vector<T>&& values, std::vector<std::size_t> shape) {
  auto owner = std::make_unique<std::vector<T>>(std::move(values));
  const T* data = owner->data();
  py::capsule base(owner.release(), [](void* p) { delete static_cast<std::vector<T>*>(p); });
  return py::array_t<T>(shape, data, base);
}

template <class T>
py::array_t<T> to_numpy(std::vector<T>&& values) {
  const std::size_t size = values.size();
  return to_numpy(std::move(values), {size});
}

template <class T>
py::array_t<T> to_numpy(Matrix<T>&& matrix) {
  return to_numpy(std::move(matrix.values), {matrix.rows, matrix.cols});
}

/// An argument of a bound class. As a plain reference, pybind11 would also pass an instance whose
/// __init__ never ran.
template <class T>
using Held = const std::shared_ptr<T>&;

template <class T>
T& held(Held<T> object) {
  if (!object) throw py::type_error("expected an instance of the class");
  return *object;
}

/// A number of threads and a flag that any Python thread can set to cancel the calls using it.
struct Workers {
  explicit Workers(std::size_t n) : count(n) {}

  /// An execution that also stops on Ctrl-C. Make it while holding the GIL.
  Execution execution() const;

  std::size_t count;
  std::atomic<bool> cancelled{false};
};

/// Returns call(execution), run without the GIL.
template <class Call>
auto run(const Workers& workers, Call call) {
  const Execution execution = workers.execution();
  const py::gil_scoped_release released;
  return call(execution);
}

void bind_autoregression(py::module_& module);
void bind_ksg(py::module_& module);
void bind_gaussian(py::module_& module);
void bind_fit(py::module_& module);
void bind_projection(py::module_& module);
void bind_scoring(py::module_& module);
void bind_surrogates(py::module_& module);
void bind_symbols(py::module_& module);
void bind_time_terms(py::module_& module);
void bind_units(py::module_& module);
void bind_oscillators(py::module_& module);
void bind_workers(py::module_& module);

}  // namespace causent::bindings
