// Between numpy and the model's series and tables.
#pragma once

#include <pybind11/stl.h>

#include <optional>

#include "common.hpp"
#include "model/source.hpp"
#include "model/table.hpp"
#include "require.hpp"

namespace causent::bindings {

using detail::require;
using detail::Series;
using detail::Shared;
using detail::Sheet;
using detail::Table;
using detail::Times;

template <class T>
using Dense = py::array_t<T, py::array::c_style | py::array::forcecast |
                                 py::detail::npy_api::NPY_ARRAY_ALIGNED_>;
using Numbers = const Dense<double>&;

/// Keeps an object alive for native code, which may let go of it without the GIL.
inline std::shared_ptr<const void> keeper(py::object object) {
  return {object.release().ptr(), [](PyObject* kept) {
            const py::gil_scoped_acquire gil;
            Py_DECREF(kept);
          }};
}

/// An array as it is, if it fits; else a converted copy, or a null object.
template <class T>
Dense<T> dense(py::handle object) {
  const bool fits = Dense<T>::check_(object) &&
                    py::detail::check_flags(object.ptr(), py::detail::npy_api::NPY_ARRAY_ALIGNED_);
  return fits ? py::reinterpret_borrow<Dense<T>>(object) : Dense<T>::ensure(object);
}

template <class T>
Table<const T> table(const Dense<T>& array) {
  require(array.ndim() == 2, "expected a table");
  return {array.data(), static_cast<std::size_t>(array.shape(0)),
          static_cast<std::size_t>(array.shape(1))};
}

inline py::array to_numpy(Table<const double> all) {
  return py::array_t<double>({all.rows, all.cols}, all.data);
}

template <class T = double>
py::array to_numpy(const Sheet& sheet, std::size_t length) {
  py::array_t<T> out({sheet.size(), length});
  T* end = out.mutable_data();
  for (const Series& series : sheet) end = std::copy(series.begin(), series.end(), end);
  return out;
}

/// Returns a series as it is, with no copy.
template <class T>
py::array shared(const Shared<T>& series) {
  auto owner = std::make_unique<Shared<T>>(series);
  const py::capsule base(owner.release(), [](void* kept) { delete static_cast<Shared<T>*>(kept); });
  return py::array_t<T>(series.size(), series.begin(), base);
}

template <class T>
py::list shared(const std::vector<Shared<T>>& sheet) {
  py::list all;
  for (const Shared<T>& series : sheet) all.append(shared(series));
  return all;
}

template <class T>
const Shared<T>& of_length(const Shared<T>& series, std::size_t length) {
  require(series.size() == length, "the series differ in length");
  return series;
}

inline const Sheet& of_length(const Sheet& sheet, std::size_t length) {
  for (const Series& series : sheet) of_length(series, length);
  return sheet;
}

inline const Times& below(const Times& times, std::uint64_t end) {
  const auto fits = [=](std::uint64_t time) { return time < end; };
  require(std::all_of(times.begin(), times.end(), fits), "a time or a group is out of range");
  return times;
}

/// Returns call(), run without the GIL unless `work` numbers take less time than to get it back.
template <class Call>
auto unlocked(std::size_t work, Call call) {
  std::optional<py::gil_scoped_release> released;
  if (work > 200'000) released.emplace();
  return call();
}

/// Sources at lags, from Python.
using Pairs = std::vector<std::pair<std::shared_ptr<detail::Source>, std::int32_t>>;

/// With `shaped`, the sources must have their curves and shapes.
inline detail::Terms terms_of(const Pairs& pairs, std::size_t length, bool shaped) {
  detail::Terms terms;
  for (const auto& [source, lag] : pairs) {
    of_length(held(source).values, length);
    require(!shaped || !source->shapes.empty(), "expected a source with curves");
    terms.push_back({source, lag});
  }
  return terms;
}

}  // namespace causent::bindings

namespace pybind11::detail {

/// From a vector with some rows, as a view; and to a copy in double precision, or None.
template <class T>
struct type_caster<causent::detail::Shared<T>> {
  using Shared = causent::detail::Shared<T>;
  PYBIND11_TYPE_CASTER(Shared, const_name("numpy.ndarray"));

  bool load(handle object, bool) {
    const auto array = causent::bindings::dense<T>(object);
    if (!array || array.ndim() != 1 || array.size() == 0 || array.size() > INT32_MAX) return false;
    value = {array.data(), static_cast<std::size_t>(array.size()),
             causent::bindings::keeper(array)};
    return true;
  }
  static handle cast(const Shared& series, return_value_policy, handle) {
    if (!series) return none().release();
    return causent::bindings::to_numpy(std::vector<double>(series.begin(), series.end())).release();
  }
};

/// From a table with a series in each row, or from a list of series; and to a table.
template <>
struct type_caster<causent::detail::Sheet>
    : list_caster<causent::detail::Sheet, causent::detail::Series> {
  bool load(handle object, bool convert) {
    if (isinstance<list>(object)) return list_caster::load(object, convert);
    const auto array = causent::bindings::dense<float>(object);
    if (!array || array.ndim() != 2 || array.shape(1) == 0) return false;
    const auto owner = causent::bindings::keeper(array);
    const auto length = static_cast<std::size_t>(array.shape(1));
    for (ssize_t i = 0; i < array.shape(0); ++i)
      value.emplace_back(array.data() + i * length, length, owner);
    return true;
  }
  static handle cast(const causent::detail::Sheet& sheet, return_value_policy, handle) {
    return causent::bindings::to_numpy(sheet, sheet.empty() ? 0 : sheet[0].size()).release();
  }
};

}  // namespace pybind11::detail
