#include "model/projection.hpp"

#include "model/noise.hpp"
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
    const auto numbered = [](std::uint64_t group) { return group < kMostLevels; };
    require(std::all_of(groups.begin(), groups.end(), numbered), "a group is out of range");
    sets.push_back({of_length(groups, rows), weights ? of_length(*weights, rows) : Series()});
  }
  return Projection(rows, std::move(sets));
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
      .def("left",
           [](Self self, const Sheet& table) {
             const std::size_t rows = held(self).rows(),
                               work = 2 * (self->size() + 4) * table.size() * rows;
             return to_numpy(
                 unlocked(work, [&] { return self->left(of_length(table, rows), kDouble); }), rows);
           })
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
