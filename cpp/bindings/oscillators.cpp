#include "causent/oscillators.hpp"

#include <pybind11/stl.h>

#include <optional>

#include "common.hpp"

namespace causent::bindings {
namespace {

Matrix<double> copy(View<double> table) {
  Matrix<double> result(table.rows(), table.cols());
  for (std::size_t i = 0; i < table.rows(); ++i) {
    for (std::size_t c = 0; c < table.cols(); ++c) result(i, c) = table(i, c);
  }
  return result;
}

/// The function gets copies, which it may keep or overwrite. It must outlive the result.
auto callback(const py::function& function) {
  return [&function](auto... tables) {
    const py::gil_scoped_acquire held;
    return copy(view<double>(Array<double>(function(to_numpy(copy(tables))...))));
  };
}

Graph from_edges(std::size_t nodes, const Array<std::size_t>& ends, const Array<double>& weights) {
  const auto pairs = view<std::size_t>(ends);
  const auto values = view<double>(weights);
  if (pairs.cols() != 2 || values.cols() != 1 || pairs.rows() != values.rows()) {
    throw py::value_error("expected a source, a target and a weight for each edge");
  }
  std::vector<Edge> edges(pairs.rows());
  for (std::size_t e = 0; e < edges.size(); ++e) edges[e] = {pairs(e, 0), pairs(e, 1), values(e)};
  return {nodes, std::move(edges)};
}

using States = std::optional<Array<double>>;
using Function = std::optional<py::function>;

View<double> view_or_none(const States& x0) { return x0 ? view<double>(*x0) : View<double>(); }

}  // namespace

void bind_oscillators(py::module_& module) {
  using namespace py::literals;

  module.def(
      "oscillators",
      [](std::size_t nodes, const Array<std::size_t>& ends, const Array<double>& weights,
         double epsilon, std::size_t steps, double a, double discard, const States& x0,
         std::uint64_t seed, double blink, bool normalize, const Function& f, const Function& g,
         const Workers& workers) {
        const Graph graph = from_edges(nodes, ends, weights);
        OscillatorOptions options{{a, discard, view_or_none(x0), seed}, blink, normalize, {}, {}};
        if (f) options.f = callback(*f);
        if (g) options.g = callback(*g);
        return to_numpy(run(workers, [&](const Execution& execution) {
          return oscillators(graph, epsilon, steps, options, execution);
        }));
      },
      "nodes"_a, "ends"_a, "weights"_a, "epsilon"_a, "steps"_a, "a"_a, "discard"_a, "x0"_a,
      "seed"_a, "blink"_a, "normalize"_a, "f"_a, "g"_a, "workers"_a);

  module.def(
      "anticipatory",
      [](double epsilon, double alpha, std::size_t steps, double a, double discard,
         const States& x0, std::uint64_t seed, const Workers& workers) {
        const SimulationOptions options{a, discard, view_or_none(x0), seed};
        return to_numpy(run(workers, [&](const Execution& execution) {
          return anticipatory(epsilon, alpha, steps, options, execution);
        }));
      },
      "epsilon"_a, "alpha"_a, "steps"_a, "a"_a, "discard"_a, "x0"_a, "seed"_a, "workers"_a);
}

}  // namespace causent::bindings
