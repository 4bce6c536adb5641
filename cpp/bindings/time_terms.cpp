#include "model/description.hpp"
#include "model/seasons.hpp"
#include "model/segments.hpp"
#include "model/whitening.hpp"
#include "tables.hpp"

namespace causent::bindings {
namespace {

using namespace detail;

template <class T>
std::vector<T> listed(const Dense<T>& array) {
  return std::vector<T>(array.data(), array.data() + array.size());
}

py::array lag_table(Held<Lagged> self, const Series& values) {
  const Grid out(held(self).size(), held(self).rows());
  self->table(of_length(values, self->length()).begin(), out);
  return to_numpy(out);
}

py::tuple autoregression(Held<Lagged> self, const Series& values, double cost) {
  const float* const series = of_length(values, held(self).length()).begin();
  const auto [filter, innovations] = unlocked(10 * self->size() * values.size(), [&] {
    const Filter best = best_filter(self->covariances(series), self->rows(), cost);
    return std::pair{best, self->filter(series, best.taps.data())};
  });
  std::vector<double> slopes = slice(filter.taps, 0, filter.order);
  for (double& slope : slopes) slope = -slope;
  return py::make_tuple(to_numpy(std::move(slopes)), innovations, filter.error);
}

Series filtered(Held<Lagged> self, const Series& values, const std::vector<double>& taps) {
  require(taps.size() == held(self).size(), "expected a tap for each lag, and for the present");
  return self->filter(of_length(values, self->length()).begin(), taps.data());
}

std::vector<double> savings(Held<Lagged> self, const Times& rows, const Series& values,
                            double trials, double cost,
                            const std::vector<std::tuple<Series, double, double>>& families) {
  of_length(below(rows, held(self).length()), values.size());
  return unlocked(50 * values.size() * families.size(), [&] {
    const Description description(*self, rows, values, trials, cost);
    std::vector<double> found;
    for (const auto& [fit, numbers, naming] : families)
      found.push_back(description.saving({of_length(fit, values.size()), numbers, naming}));
    return found;
  });
}

/// With the length of its series, which it does not check itself.
struct Nested : NestedFits {
  std::size_t length;
};

/// The harmonics; with `growth`, each is followed by the same times that.
py::list waves(const Times& times, double frequency, std::uint8_t count,
               const std::optional<Series>& growth) {
  const Sheet plain = harmonics(below(times, INT64_MAX), frequency, count);
  if (!growth) return shared(plain);
  Sheet all;
  for (std::size_t i = 0; i < plain.size(); i += 2) {
    const Series& by = of_length(*growth, times.size());
    append(all,
           {plain[i], plain[i + 1], map(product, plain[i], by), map(product, plain[i + 1], by)});
  }
  return shared(all);
}

py::tuple profile(const Series& values, const Times& times, std::size_t period) {
  require(0 < period && period <= values.size(), "the period is out of range");
  Profile found(values, of_length(below(times, INT64_MAX), values.size()), period);
  return py::make_tuple(to_numpy(std::move(found.means)), found.explained);
}

}  // namespace

void bind_time_terms(py::module_& module) {
  using Rows = const Dense<std::int64_t>&;
  py::classh<Lagged>(module, "Lagged", py::is_final())
      .def(py::init([](Rows rows, Rows starts, const Dense<bool>& present, std::size_t most) {
        return Lagged(listed(rows), listed(starts), listed(present), most);
      }))
      .def("table", lag_table)
      .def("fit", autoregression)
      .def("filtered", filtered)
      .def("savings", savings);
  py::classh<Segments>(module, "Segments", py::is_final())
      .def(py::init(
          [](const Series& values, const Times& times, std::size_t least, std::size_t most) {
            return unlocked(50 * values.size(), [&] {
              return Segments(values, of_length(times, values.size()), least, most);
            });
          }))
      .def_property_readonly("cuts", [](Held<Segments> self) { return held(self).cuts(); })
      .def_property_readonly("choices", [](Held<Segments> self) { return held(self).choices(); })
      .def("merge", [](Held<Segments> self, std::size_t count, std::size_t with_spares) {
        const auto [fit, starts] = held(self).merge(count, with_spares);
        return py::make_tuple(shared(fit), starts);
      });
  py::classh<Nested>(module, "NestedFits", py::is_final())
      .def(py::init([](const Sheet& basis) {
        require(!basis.empty(), "expected some series");
        const std::size_t length = basis[0].size();
        return unlocked(squared(basis.size()) * length / 2,
                        [&] { return Nested{NestedFits(of_length(basis, length)), length}; });
      }))
      .def("of",
           [](Held<Nested> self, const Series& values, const std::vector<std::size_t>& sizes) {
             of_length(values, held(self).length);
             return shared(unlocked(20 * sizes.size() * values.size(),
                                    [&] { return self->of(values, sizes); }));
           });
  module.def("waves", waves);
  module.def("profile", profile);
  module.def("fading_sums", [](const Sheet& table, double memory) {
    return recurse(of_length(table, table.empty() ? 0 : table[0].size()), {&memory, 1, 1});
  });
}

}  // namespace causent::bindings
