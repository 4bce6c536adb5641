#include "model/autoregression.hpp"

#include "tables.hpp"

namespace causent::bindings {
namespace {

using namespace detail;

py::array lag_table(Held<Lagged> self, const Series& values) {
  const Grid out(held(self).size(), held(self).rows());
  self->table(of_length(values, self->length()).begin(), out);
  return to_numpy(out);
}

py::tuple autoregression(Held<Lagged> self, const Series& values, double cost) {
  of_length(values, held(self).length());
  const auto [filter, innovations] = unlocked(10 * self->size() * values.size(), [&] {
    const double size = std::sqrt(mean_square(values));
    const Filter best = self->best(scaled(values, size > 1e-30 ? 1 / size : 1).begin(), cost);
    return std::pair{best, self->on_timeline(self->filter(values.begin(), best.taps.data()))};
  });
  std::vector<double> slopes = slice(filter.taps, 0, filter.order);
  for (double& slope : slopes) slope = -slope;
  return py::make_tuple(to_numpy(std::move(slopes)), shared(innovations), filter.error);
}

Series filtered(Held<Lagged> self, const Series& values, const std::vector<double>& taps) {
  require(taps.size() == held(self).size(), "expected a tap for each lag, and for the present");
  return self->filter(of_length(values, self->length()).begin(), taps.data());
}

}  // namespace

void bind_autoregression(py::module_& module) {
  py::classh<Lagged>(module, "Lagged", py::is_final())
      .def(py::init(
          [](const Shared<bool>& present, const Times& trial, std::size_t most, bool loose) {
            return Lagged(present, of_length(trial, present.size()), most, loose);
          }))
      .def_property_readonly("count", [](Held<Lagged> self) { return held(self).rows(); })
      .def_property_readonly("most", [](Held<Lagged> self) { return held(self).size() - 1; })
      .def_property_readonly("rows", [](Held<Lagged> self) { return shared(held(self).times()); })
      .def("table", lag_table)
      .def("fit", autoregression)
      .def("filtered", filtered);
  module.def("fading_sums", [](const Sheet& table, double memory) {
    return recurse(of_length(table, table.empty() ? 0 : table[0].size()), {&memory, 1, 1});
  });
}

}  // namespace causent::bindings
