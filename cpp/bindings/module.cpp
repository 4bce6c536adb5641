#include "common.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace causent::bindings;
  module.attr("__version__") = CAUSENT_VERSION;
  bind_workers(module);
  bind_ksg(module);
  bind_gaussian(module);
  bind_projection(module);
  bind_fit(module);
  bind_scoring(module);
  bind_autoregression(module);
  bind_time_terms(module);
  bind_units(module);
  bind_surrogates(module);
  bind_symbols(module);
  module.def("instruction_set", causent::instruction_set);
  bind_oscillators(module);
}
