#include <chrono>
#include <stdexcept>

#include "common.hpp"

namespace causent::bindings {

Execution Workers::execution() const {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL may mean waiting for it, so look for signals only now and then.
  return {count, [this, last = Clock::now()]() mutable {
            if (cancelled) throw std::runtime_error("the call was cancelled");
            if (Clock::now() - last < std::chrono::milliseconds(50)) return;
            const py::gil_scoped_acquire held;
            if (PyErr_CheckSignals() != 0) throw py::error_already_set();
            last = Clock::now();
          }};
}

void bind_workers(py::module_& module) {
  py::class_<Workers>(module, "Workers")
      .def(py::init<std::size_t>(), py::arg("count"))
      .def_readonly("count", &Workers::count)
      .def("poll", [](const Workers& workers) { workers.execution().poll(); })
      .def("cancel", [](Workers& workers) { workers.cancelled = true; });
}

}  // namespace causent::bindings
