#include "causent/symbols.hpp"

#include "common.hpp"
#include "kernels/kernels.hpp"

namespace causent::bindings {
namespace {

/// Narrows and checks in one pass, where numpy would take three. Returns None if a value is no
/// byte.
template <class T>
py::object as_bytes(const py::array_t<T, py::array::c_style | py::array::forcecast>& values) {
  py::array_t<std::uint8_t> bytes(values.size());
  const auto narrow = std::get<detail::Narrow<T>>(detail::kernels().narrow);
  const bool fit =
      narrow(values.data(), static_cast<std::size_t>(values.size()), bytes.mutable_data());
  return fit ? py::object(bytes) : py::none();
}

}  // namespace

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
  using ByteTable = const Array<std::uint8_t>&;
  module.attr("MOST_BYTE_STATES") = kMostByteStates;
  module.def("byte_mutual_information", [](ByteTable x, ByteTable y, ByteTable z) {
    const py::gil_scoped_release released;
    return byte_mutual_information(view(x), view(y), view(z));
  });
  module.def("as_bytes", as_bytes<std::int64_t>);
  module.def("as_bytes", as_bytes<std::int32_t>);
  module.def("joint_states", [](Table symbols) { return to_numpy(joint_states(view(symbols))); });
}

}  // namespace causent::bindings
