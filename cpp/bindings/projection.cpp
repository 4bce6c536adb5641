#include "model/projection.hpp"

#include "tables.hpp"

namespace causent::bindings {
namespace {

using namespace detail;

py::array left(Array<double> axes, Array<double> series, bool in_place) {
  const auto basis = table(axes), all = table(series);
  require(basis.cols == all.cols, "the series differ in length");
  Array<double> result = in_place ? series : Array<double>({all.rows, all.cols});
  const Table<double> out{result.mutable_data(), all.rows, all.cols, table(result).step};
  {
    const Unlocked unlocked(2 * basis.rows * all.rows * all.cols);
    take_out(basis, all, out);
  }
  return result;
}

py::array extended(Array<double> axes, Array<double> series, double least) {
  const auto basis = table(axes), all = table(series);
  require(basis.cols == all.cols, "the series differ in length");
  const Result<double> out({basis.rows + all.rows, all.cols});
  std::size_t count = basis.rows;
  {
    const Unlocked unlocked(2 * out.rows * all.rows * all.cols);
    for (std::size_t i = 0; i < basis.rows; ++i) std::copy_n(basis[i], all.cols, out[i]);
    count += further_axes(basis, all, least, out.part(basis.rows, all.rows));
  }
  return py::array_t<double>({count, all.cols}, out.data, out.array);
}

py::tuple orthonormal(Array<double> series, double least) {
  const auto all = table(series);
  const Whitening whitening = [&] {
    const Unlocked unlocked(all.rows * all.rows * all.cols / 2);
    return Whitening(all, least, true);
  }();
  const std::vector<std::size_t>& kept = whitening.kept();
  const Result<double> out({kept.size(), all.cols});
  {
    const Unlocked unlocked(all.rows * all.rows * all.cols / 2);
    whitening.write(out.starts<double>());
  }
  return py::make_tuple(out.array, to_numpy(std::vector<std::int64_t>(kept.begin(), kept.end())));
}

Levels levels_for(Table<const double> all, Array<std::int32_t>& groups, Array<double>& weights,
                  std::size_t count) {
  const Levels levels{table(groups), table(weights)};
  require(levels.groups.rows == levels.weights.rows && levels.groups.rows > 0 &&
              levels.groups.cols == all.cols && levels.weights.cols == all.cols,
          "the shapes differ");
  for (std::size_t set = 0; set < levels.groups.rows; ++set)
    require_row_numbers({levels.groups[set], all.cols}, count);
  return levels;
}

py::array level_sums(Array<double> series, Array<std::int32_t> groups, Array<double> weights,
                     std::uint32_t count) {
  const auto all = table(series);
  const Levels levels = levels_for(all, groups, weights, count);
  const Result<double> out({all.rows, count});
  {
    const Unlocked unlocked(8 * all.rows * all.cols);
    std::fill_n(out.data, all.rows * count, 0.0);
    levels.add_sums(all, out);
  }
  return out.array;
}

py::array less_levels(Array<double> series, Array<std::int32_t> groups, Array<double> weights,
                      Array<double> slopes) {
  const auto all = table(series), fitted = table(slopes);
  require(fitted.rows == all.rows, "expected slopes for each series");
  const Levels levels = levels_for(all, groups, weights, fitted.cols);
  const Result<double> out({all.rows, all.cols});
  {
    const Unlocked unlocked(8 * all.rows * all.cols);
    levels.take_out(fitted, all, out);
  }
  return out.array;
}

}  // namespace

void bind_projection(py::module_& module) {
  module.def("left", left);
  module.def("extended", extended);
  module.def("orthonormal", orthonormal);
  module.def("level_sums", level_sums);
  module.def("less_levels", less_levels);
}

}  // namespace causent::bindings
