#include <algorithm>
#include <optional>

#include "common.hpp"
#include "regression.hpp"
#include "require.hpp"
#include "segments.hpp"

namespace causent::bindings {
namespace {

using namespace detail;

template <class T>
using Dense = py::array_t<T, py::array::c_style | py::array::forcecast>;
using Numbers = const Dense<double>&;

template <class T>
Table<const T> table(const Dense<T>& array) {
  require(array.ndim() == 2, "expected 2 dimensions");
  return {array.data(), static_cast<std::size_t>(array.shape(0)),
          static_cast<std::size_t>(array.shape(1))};
}

/// Rows of some series, a row of the table for each lag. They are checked once, here.
struct Lagged {
  explicit Lagged(Dense<std::int32_t> rows) : owner(std::move(rows)), taken(table(owner)) {
    for (const std::int32_t* row = taken[0]; row != taken[taken.rows]; ++row) {
      require(*row >= 0, "a row lies before the series");
      length = std::max(length, static_cast<std::size_t>(*row) + 1);
    }
  }
  Table<const double> series(Numbers values) const {
    require(table(values).cols >= length, "a row lies past the series");
    return table(values);
  }

  Dense<std::int32_t> owner;
  Table<const std::int32_t> taken;
  std::size_t length = 0;
};

/// Returns an array of `count` parts, after fill(i, part i) for each. That runs without the GIL,
/// unless `work` numbers take less time than to get it back.
template <class Fill>
py::array_t<double> parts(std::size_t count, std::vector<std::size_t> shape, py::ssize_t work,
                          Fill fill) {
  shape.insert(shape.begin(), count);
  py::array_t<double> result(shape);
  double* const data = result.mutable_data();
  const auto size = static_cast<std::size_t>(result.size());
  {
    std::optional<py::gil_scoped_release> released;
    if (work > 20'000) released.emplace();
    for (std::size_t i = 0; size > 0 && i < count; ++i) fill(i, data + i * (size / count));
  }
  return result;
}

}  // namespace

void bind_model(py::module_& module) {
  module.def("whitenings", [](Numbers grams, double least, bool in_order) {
    require(grams.ndim() == 3 && grams.shape(1) == grams.shape(2), "expected square tables");
    const auto size = static_cast<std::size_t>(grams.shape(1));
    const double* const data = grams.data();
    return parts(static_cast<std::size_t>(grams.shape(0)), {size, size}, grams.size(),
                 [&](std::size_t i, double* out) {
                   std::fill_n(out, size * size, 0.0);
                   whiten({data + i * size * size, size, size}, least, in_order, {out, size, size});
                 });
  });
  module.def("recursions", [](Numbers inputs, Numbers slopes) {
    const auto in = table(inputs), all = table(slopes);
    require(all.rows == 1 || all.rows == in.rows, "expected slopes for all series, or for each");
    return parts(in.rows, {in.cols}, inputs.size(), [&](std::size_t i, double* out) {
      recurse(in[i], in.cols, {all[i % all.rows], all.cols}, out);
    });
  });
  module.def("score_moments", [](Numbers axes, Numbers responses, Numbers weights) {
    const auto q = table(axes), r = table(responses), s = table(weights);
    require(q.cols == r.cols && q.cols == s.cols && r.rows == s.rows, "the shapes differ");
    return parts(q.rows, {3 * r.rows + 1}, axes.size(),
                 [&](std::size_t i, double* out) { score_moments(q[i], r, s, out); });
  });
  py::classh<Lagged>(module, "Lagged", py::is_final())
      .def(py::init<Dense<std::int32_t>>())
      .def("covariances",
           [](const std::shared_ptr<Lagged>& lagged, Numbers values) {
             const Lagged& self = held(lagged);
             const auto series = self.series(values);
             const std::size_t lags = self.taken.rows;
             std::vector<double> means(lags);
             return parts(series.rows, {lags, lags}, values.size(),
                          [&](std::size_t i, double* out) {
                            lag_moments(series[i], self.taken, {out, lags, lags}, means.data());
                          });
           })
      .def("filtered", [](const std::shared_ptr<Lagged>& lagged, Numbers values, Numbers filters) {
        const Lagged& self = held(lagged);
        const auto series = self.series(values), taps = table(filters);
        require(taps.cols == self.taken.rows && (series.rows == 1 || series.rows == taps.rows),
                "expected a tap for each lag, and one series or one for each filter");
        return parts(taps.rows, {self.taken.cols}, values.size(), [&](std::size_t i, double* out) {
          lag_filter(series[i % series.rows], self.taken, taps[i], out);
        });
      });
  py::classh<Segments>(module, "Segments", py::is_final())
      .def(py::init(
          [](Numbers sums, const Dense<bool>& cuttable, std::size_t least, std::size_t most) {
            std::vector<double> totals(sums.data(), sums.data() + sums.size());
            std::vector<bool> flags(cuttable.data(), cuttable.data() + cuttable.size());
            return Segments(std::move(totals), std::move(flags), least, most);
          }))
      .def_property_readonly(
          "cuts", [](const std::shared_ptr<Segments>& self) { return held(self).cuts(); })
      .def("merge",
           [](const std::shared_ptr<Segments>& self, std::size_t count, std::size_t with_spares) {
             auto [edges, finer] = held(self).merge(count, with_spares);
             return py::make_tuple(to_numpy(std::move(edges)), to_numpy(std::move(finer)));
           });
}

}  // namespace causent::bindings
