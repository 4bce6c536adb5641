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
    const Filter best = self->best(series, cost);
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

Ticks ticks_of(const Times& times) {
  constexpr std::int64_t kLatest = INT32_MAX;
  return Ticks(below(times, kLatest));
}

/// The harmonics; and the first so many of them again, each followed by the same times `growth`.
py::tuple waves(Held<Ticks> self, double frequency, std::uint8_t count, std::uint8_t growing,
                const Series& growth) {
  of_length(growth, held(self).rows());
  Sheet plain, all;
  unlocked(20 * count * growth.size(), [&] {
    plain = self->harmonics(frequency, count);
    for (std::size_t i = 0; i < 2U * growing; i += 2) {
      append(all, slice(plain, i, i + 2));
      append(all, all_products(slice(plain, i, i + 2), {growth}));
    }
  });
  return py::make_tuple(shared(plain), shared(all));
}

Ticks::Profile profile(Held<Ticks> self, const Series& sums, std::size_t period) {
  require(0 < period && period <= held(self).rows(), "the period is out of range");
  return self->profile(of_length(sums, self->span()), period);
}

std::vector<double> explained(Held<Ticks> self, const Series& sums,
                              const std::vector<std::size_t>& periods) {
  return unlocked(5 * sums.size() * periods.size(), [&] {
    std::vector<double> all;
    for (const std::size_t period : periods) all.push_back(profile(self, sums, period).explained);
    return all;
  });
}

auto peaks(const Sheet& spectra, std::size_t first) {
  std::pair<std::vector<double>, std::vector<double>> found;
  for (const Series& spectrum : spectra) {
    require(0 < first && first < spectrum.size() / 2, "the first place is out of range");
    const Peak peak = peak_of(spectrum, first);
    found.first.push_back(peak.place), found.second.push_back(peak.height);
  }
  return found;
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
        const auto [fit, starts] =
            unlocked(10 * held(self).rows(), [&] { return self->merge(count, with_spares); });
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
  py::classh<Ticks>(module, "Ticks", py::is_final())
      .def(py::init(&ticks_of))
      .def("by_time",
           [](Held<Ticks> self, const Series& values) {
             return shared(held(self).by_time(of_length(values, held(self).rows())));
           })
      .def("waves", waves)
      .def("profile",
           [](Held<Ticks> self, const Series& sums, std::size_t period) {
             return to_numpy(profile(self, sums, period).means);
           })
      .def("explained", explained)
      .def("repeated", [](Held<Ticks> self, const Series& means) {
        return shared(held(self).repeated(means));
      });
  module.def("peaks", peaks);
  module.def("sharpened", sharpened);
  module.def("fading_sums", [](const Sheet& table, double memory) {
    return recurse(of_length(table, table.empty() ? 0 : table[0].size()), {&memory, 1, 1});
  });
}

}  // namespace causent::bindings
