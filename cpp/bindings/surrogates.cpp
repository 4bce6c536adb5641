#include "causent/shuffle.hpp"
#include "common.hpp"

namespace causent::bindings {

void bind_surrogates(py::module_& module) {
  using Rows = const Array<std::int32_t>&;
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
}

}  // namespace causent::bindings
