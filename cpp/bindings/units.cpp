#include "model/units.hpp"

#include "tables.hpp"

namespace causent::bindings {
namespace {

using namespace detail;
using Values = const Shared<double>&;

void require_units(const Times& firsts, std::size_t rows) {
  below(firsts, rows);
  require(std::is_sorted(firsts.begin(), firsts.end()), "the rows must ascend");
}

/// The value, the units' parts, and the freedom.
py::object restored(Measured measured, std::size_t rows) {
  const double freedom = restore(measured, rows);
  return py::make_tuple(measured.value, measured.parts, freedom);
}

py::object measured(double value, std::vector<double> parts, std::vector<double> weights,
                    std::size_t rows) {
  require(parts.size() == weights.size(), "expected a weight for each part");
  return restored({value, std::move(parts), std::move(weights)}, rows);
}

py::object measured_mean(Values values, const Times& firsts) {
  require_units(firsts, values.size());
  return restored(mean_of(values, firsts), values.size());
}

/// With `halves`, twice the slope beside the one projection, less that beside the other.
py::object measured_slope(Values x, Values y, Held<Projection> whole, Held<Projection> halves,
                          const Times& firsts) {
  const std::size_t rows = held(whole).rows();
  require(x.size() == rows && y.size() == rows && (!halves || halves->rows() == rows),
          "the series differ in length");
  require_units(firsts, rows);
  const auto beside = [&](const Projection& one) {
    return unlocked(4 * (one.size() + 8) * rows, [&] { return slope_of(x, y, one, firsts); });
  };
  std::optional<Measured> slope = beside(*whole);
  if (slope && halves) {
    const std::optional<Measured> other = beside(*halves);
    if (!other) return py::none();
    slope->value += slope->value - other->value;
    for (std::size_t i = 0; i < firsts.size(); ++i)
      slope->parts[i] += slope->parts[i] - other->parts[i];
  }
  return slope ? restored(std::move(*slope), rows) : py::none();
}

}  // namespace

void bind_units(py::module_& module) {
  module.def("measured", measured);
  module.def("measured_mean", measured_mean);
  module.def("measured_slope", measured_slope);
}

}  // namespace causent::bindings
