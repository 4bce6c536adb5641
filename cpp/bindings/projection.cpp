#include "model/projection.hpp"

#include "model/noise.hpp"
#include "model/units.hpp"
#include "tables.hpp"

namespace causent::bindings {
namespace {

using namespace detail;

Projection projection_of(std::size_t rows,
                         const std::vector<std::pair<Times, std::optional<Series>>>& levels) {
  constexpr std::uint64_t kMostLevels = 1 << 28;
  require_rows(rows);
  std::vector<Grouping> sets;
  for (const auto& [groups, weights] : levels) {
    sets.push_back({of_length(below(groups, kMostLevels), rows),
                    weights ? of_length(*weights, rows) : Series()});
  }
  return Projection(rows, std::move(sets));
}

py::array left(Held<Projection> self, Numbers series) {
  const Table<const double> all = table(series);
  require(all.cols == held(self).rows(), "the series differ in length");
  py::array_t<double> result({all.rows, all.cols});
  const Table<double> out{result.mutable_data(), all.rows, all.cols};
  unlocked(2 * (self->size() + 4) * all.rows * all.cols, [&] {
    Sheet units(all.rows);
    std::vector<double> sizes(all.rows);
    for (std::size_t i = 0; i < all.rows; ++i)
      std::tie(units[i], sizes[i]) = in_units({all[i], all.cols});
    units = self->left(std::move(units), kDouble);
    for (std::size_t i = 0; i < all.rows; ++i)
      fill(out[i], all.cols, [by = sizes[i]](double x) { return x * by; }, units[i].begin());
  });
  return result;
}

/// The same for series of about unit variance, which stay in single precision.
py::array left_in_single(Held<Projection> self, const Sheet& table) {
  of_length(table, held(self).rows());
  const std::size_t work = 2 * (self->size() + 4) * table.size() * self->rows();
  return to_numpy<float>(unlocked(work, [&] { return self->left(table, kDouble); }), self->rows());
}

}  // namespace

void bind_projection(py::module_& module) {
  using Self = Held<Projection>;
  py::classh<Projection>(module, "Projection", py::is_final())
      .def(py::init(&projection_of))
      .def_property_readonly("size", [](Self self) { return held(self).size(); })
      .def_property_readonly("rank", [](Self self) { return held(self).rank(); })
      .def_property_readonly(
          "axes", [](Self self) { return to_numpy(held(self).axes(), held(self).rows()); })
      .def_property_readonly("kept", [](Self self) { return held(self).kept(); })
      .def("extended",
           [](Self self, const Sheet& table) {
             Projection other = held(self);
             const std::size_t work =
                 2 * (other.size() + table.size()) * table.size() * other.rows();
             unlocked(work, [&] { other.extend(of_length(table, other.rows())); });
             return other;
           })
      .def("left", left)
      .def("left_in_single", left_in_single)
      .def("fitted",
           [](Self self, const Series& values) {
             return held(self).fitted(of_length(values, held(self).rows()));
           })
      .def("weighted",
           [](Self self, const Series& weights) {
             return held(self).weighted(of_length(weights, held(self).rows()), 0);
           })
      .def("log_linear", [](Self self, const Series& sizes) {
        return log_linear(of_length(sizes, held(self).rows()), held(self));
      });
}

}  // namespace causent::bindings
