#include "model/gaussian.hpp"

#include "common.hpp"

namespace causent::bindings {

void bind_gaussian(py::module_& module) {
  using Table = const Array<double>&;
  module.def("gaussian_entropy", [](Table x, Table z, const Workers& workers) {
    return to_numpy(
        run(workers, [&](const Execution&) { return detail::gaussian_entropy(view(x), view(z)); }));
  });
  module.def("gaussian_information", [](Table x, Table y, Table z, const Workers& workers) {
    return to_numpy(run(workers, [&](const Execution&) {
      return detail::gaussian_information(view(x), view(y), view(z));
    }));
  });
  module.def("gaussian_information_batch", [](Table xs, std::size_t width, Table y, Table z,
                                              const Workers& workers) {
    return to_numpy(run(workers, [&](const Execution& execution) {
      return detail::gaussian_information_batch(view(xs), width, view(y), view(z), execution);
    }));
  });
}

}  // namespace causent::bindings
