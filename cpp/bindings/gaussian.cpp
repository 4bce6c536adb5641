#include "model/gaussian.hpp"

#include "tables.hpp"

namespace causent::bindings {

void bind_gaussian(py::module_& module) {
  module.def("gaussian_entropy", [](Reals x, Reals z, const Workers& workers) {
    return to_numpy(
        run(workers, [&](const Execution&) { return detail::gaussian_entropy(view(x), view(z)); }));
  });
  module.def("gaussian_informations",
             [](Reals xs, const std::vector<std::size_t>& widths, Reals y, Reals z) {
               const auto found = unlocked(20 * (xs.size() + y.size() + z.size()), [&] {
                 return detail::gaussian_informations(view(xs), widths, view(y), view(z));
               });
               return py::make_tuple(shared(found.local), found.order);
             });
  module.def("gaussian_information_batch", [](Reals xs, std::size_t width, Reals y, Reals z,
                                              const Workers& workers) {
    return to_numpy(run(workers, [&](const Execution& execution) {
      return detail::gaussian_information_batch(view(xs), width, view(y), view(z), execution);
    }));
  });
}

}  // namespace causent::bindings
