#include "causent/coincidence.hpp"
#include "causent/shuffle.hpp"
#include "common.hpp"

namespace causent::bindings {

void bind_surrogates(py::module_& module) {
  using Rows = const Array<std::int32_t>&;
  using Table = const Array<double>&;
  const auto bind_shuffle = [&](const char* name, auto shuffle) {
    module.def(
        name, [shuffle](Rows table, std::size_t count, std::uint64_t seed, const Workers& workers) {
          return to_numpy(run(workers, [&](const Execution& execution) {
            return shuffle(view(table), count, seed, execution);
          }));
        });
  };
  bind_shuffle("shuffle_among_neighbours", shuffle_among_neighbours);
  bind_shuffle("shuffle_within_states", shuffle_within_states);

  module.def("coincidence_scores", [](Table xs, std::size_t x_width, Table y, Rows surrogates,
                                      Table z, const Workers& workers) {
    return to_numpy(run(workers, [&](const Execution& execution) {
      return coincidence_scores(view(xs), x_width, view(y), view(surrogates), view(z), execution);
    }));
  });
}

}  // namespace causent::bindings
