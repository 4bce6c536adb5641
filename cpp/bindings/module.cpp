#include "common.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace causent::bindings;
  bind_workers(module);
}
