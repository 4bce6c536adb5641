#include "model/autoregression.hpp"
#include "model/jumps.hpp"
#include "model/segments.hpp"
#include "tables.hpp"

namespace causent::bindings {
namespace {

using namespace detail;

Table<const double> series_for(const Lagged& lagged, Array<double>& series) {
  require(table(series).cols == lagged.length(), "the series have another length");
  return table(series);
}

void bind_lagged(py::module_& module) {
  using Self = const std::shared_ptr<Lagged>&;
  py::classh<Lagged>(module, "Lagged", py::is_final())
      .def(py::init([](Rows rows, Rows starts, const Dense<bool>& present, std::size_t most) {
        return Lagged(listed(rows), listed(starts), listed(present), most);
      }))
      .def("table",
           [](Self self, Numbers values) {
             const Lagged& lagged = held(self);
             require(values.ndim() == 1 && size(values, 0) == lagged.length(), "another length");
             const Result<double> out({lagged.size(), lagged.rows()});
             lagged.table(values.data(), out);
             return out.array;
           })
      .def("covariances",
           [](Self self, Array<double> series) {
             const Lagged& lagged = held(self);
             const auto all = series_for(lagged, series);
             const std::size_t lags = lagged.size();
             const Result<double> out({all.rows, lags, lags});
             {
               const Unlocked unlocked(all.rows * all.cols * lags);
               for (std::size_t i = 0; i < all.rows; ++i)
                 lagged.covariances(all[i], out.part(i * lags, lags));
             }
             return out.array;
           })
      .def("filtered", [](Self self, Array<double> series, Array<double> filters) {
        const Lagged& lagged = held(self);
        const auto all = series_for(lagged, series), taps = table(filters);
        require(taps.cols == lagged.size() && all.rows == taps.rows, "expected a filter a series");
        const Result<double> out({all.rows, lagged.rows()});
        {
          const Unlocked unlocked(all.rows * all.cols * taps.cols);
          for (std::size_t i = 0; i < all.rows; ++i) lagged.filter(all[i], taps[i], out[i]);
        }
        return out.array;
      });
}

py::tuple best_filters(Numbers covariances, double rows, double cost, double ridge) {
  const std::size_t count = layers(covariances), lags = size(covariances, 1);
  require(size(covariances, 2) == lags, "expected square tables");
  const Result<std::int64_t> orders({count});
  const Result<double> taps({count, lags});
  for (std::size_t i = 0; i < count; ++i)
    orders.data[i] = best_filter(layer(covariances, i), rows, cost, ridge, taps[i]);
  return py::make_tuple(orders.array, taps.array);
}

py::array recursions(Array<double> inputs, Array<double> slopes) {
  const auto in = table(inputs), all = table(slopes);
  require(all.rows == 1 || all.rows == in.rows, "expected slopes for all series, or for each");
  const Result<double> out({in.rows, in.cols});
  {
    const Unlocked unlocked(8 * in.rows * in.cols);
    recurse(in, all, out);
  }
  return out.array;
}

/// `places` has the residual's row for each time, or -1. `ascending` has times by their value.
std::pair<double, double> jump(Numbers residual, double noise, Array<double> axes, Rows places,
                               Numbers values, Rows ascending, std::int32_t lag, std::uint32_t side,
                               double bar) {
  const auto basis = table(axes);
  require(residual.size() == axes.shape(1) && values.size() == axes.shape(1), "the shapes differ");
  const std::int64_t *times = ascending.data(), *place = places.data(), length = places.size();
  std::vector<std::size_t> order;
  order.reserve(basis.cols);
  for (const std::int64_t* end = times + ascending.size(); times != end; ++times) {
    if (*times < -std::int64_t{lag} || *times >= length - lag) continue;
    const auto row = static_cast<std::size_t>(place[*times + lag]);
    if (row < basis.cols) order.push_back(row);
  }
  const Jump best = best_jump(residual.data(), noise, basis, values.data(), order, side, bar);
  return {best.score, best.value};
}

}  // namespace

void bind_model(py::module_& module) {
  bind_lagged(module);
  module.def("best_filters", best_filters);
  module.def("recursions", recursions);
  module.def("jump", jump);
  using Self = const std::shared_ptr<Segments>&;
  py::classh<Segments>(module, "Segments", py::is_final())
      .def(py::init(
          [](Numbers sums, const Dense<bool>& cuttable, std::size_t least, std::size_t most) {
            return Segments(listed(sums), listed(cuttable), least, most);
          }))
      .def_property_readonly("cuts", [](Self self) { return held(self).cuts(); })
      .def("merge", [](Self self, std::size_t count, std::size_t with_spares) {
        auto [edges, finer] = held(self).merge(count, with_spares);
        return py::make_tuple(to_numpy(std::move(edges)), to_numpy(std::move(finer)));
      });
}

}  // namespace causent::bindings
