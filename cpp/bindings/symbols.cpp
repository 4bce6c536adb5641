#include "causent/symbols.hpp"

#include "common.hpp"

namespace causent::bindings {

void bind_symbols(py::module_& module) {
  using Table = const Array<std::int32_t>&;
  module.def("symbol_entropy", [](Table x, Table z, const Workers& workers) {
    return to_numpy(
        run(workers, [&](const Execution&) { return symbol_entropy(view(x), view(z)).local; }));
  });
  module.def("symbol_mutual_information", [](Table x, Table y, Table z, const Workers& workers) {
    return to_numpy(run(workers, [&](const Execution&) {
      return symbol_mutual_information(view(x), view(y), view(z)).local;
    }));
  });
  module.def("symbol_mutual_information_batch",
             [](Table xs, std::size_t x_width, Table ys, std::size_t y_width, Table z,
                const Workers& workers) {
               return to_numpy(run(workers, [&](const Execution& execution) {
                 return symbol_mutual_information_batch(view(xs), x_width, view(ys), y_width,
                                                        view(z), execution);
               }));
             });
  module.def("joint_states", [](Table symbols) { return to_numpy(joint_states(view(symbols))); });
}

}  // namespace causent::bindings
