#include "model/time/families.hpp"
#include "tables.hpp"

namespace causent::bindings {
namespace {

using namespace detail;

constexpr std::int64_t kLatest = INT64_MAX / 2;

/// Returns call(contest), for about so much work on each row.
template <class Call>
auto judged(Held<Contest> self, std::size_t rows, std::size_t work, Call call) {
  of_length(held(self).values(), rows);
  return unlocked(work * rows, [&] { return call(*self); });
}

const Ticks& dense_ticks(Held<Ticks> ticks) {
  require(!held(ticks).is_sparse(), "the times are too sparse");
  return *ticks;
}

double checked(double frequency, const Ticks& ticks) {
  require(frequency * ticks.span >= 0.5 && frequency <= 1, "the frequency is out of range");
  return frequency;
}

std::shared_ptr<Contest> contest_of(Held<Lagged> noise, Held<Lagged> richer, const Times& rows,
                                    const Series& values, double trials, double cost) {
  require(held(noise).length() == held(richer).length() && values.size() <= noise->length(),
          "the series differ in length");
  of_length(below(rows, noise->length()), values.size());
  return unlocked(100 * values.size(), [&] {
    return std::make_shared<Contest>(Description(noise, rows, values, trials, cost), richer);
  });
}

bool offer(Held<Contest> self, const Series& fit, double numbers, double naming) {
  return judged(self, fit.size(), 50,
                [&](Contest& contest) { return contest.offer({fit, numbers, naming}); });
}

py::list trends(Held<Contest> self, Held<Trends> all) {
  return shared(
      judged(self, held(all).rows(), 500, [&](Contest& contest) { return all->offer(contest); }));
}

template <auto kOffer>
py::list waves(Held<Contest> self, Held<Ticks> ticks, double frequency) {
  return shared(judged(self, dense_ticks(ticks).rows(), 500, [&](Contest& contest) {
    return kOffer(contest, *ticks, checked(frequency, *ticks));
  }));
}

double tuned(Held<Contest> self, Held<Ticks> ticks, double frequency) {
  return judged(self, dense_ticks(ticks).rows(), 100, [&](Contest& contest) {
    return with_its_harmonics(contest.values(), *ticks, checked(frequency, *ticks));
  });
}

std::size_t profiles(Held<Contest> self, Held<Ticks> ticks, double frequency) {
  return judged(self, dense_ticks(ticks).rows(), 500, [&](Contest& contest) {
    return offer_profiles(contest, *ticks, checked(frequency, *ticks));
  });
}

std::vector<std::int64_t> steps(Held<Contest> self, const Times& times) {
  return judged(self, times.size(), 1000,
                [&](Contest& contest) { return offer_steps(contest, times); });
}

py::array windows(Held<Contest> self, Held<Ticks> ticks) {
  const Sheet all = judged(self, held(ticks).rows(), 20,
                           [&](Contest& contest) { return rhythm_windows(contest, *ticks); });
  return to_numpy<float>(all, all.empty() ? 0 : all[0].size());
}

py::list rhythms(Held<Contest> self, Held<Ticks> ticks,
                 const std::vector<std::pair<double, double>>& peaks) {
  std::vector<Peak> lines;
  for (const auto& [place, height] : peaks) {
    require(0 <= place && place <= 1 && !std::isnan(height), "a line is out of range");
    lines.push_back({place, height});
  }
  require(lines.size() > 2 && dense_ticks(ticks).span >= 16, "expected more windows");
  return shared(judged(self, ticks->rows(), 1000,
                       [&](Contest& contest) { return offer_rhythms(contest, *ticks, lines); }));
}

std::size_t pulse(Held<Contest> self, Held<Ticks> ticks) {
  return judged(self, held(ticks).rows(), 10,
                [&](Contest& contest) { return pulse_period(contest.whitened, *ticks); });
}

auto peaks(const Sheet& spectra, std::size_t first, std::size_t size, bool padded) {
  std::vector<std::pair<double, double>> found;
  for (const Series& spectrum : spectra) {
    require(0 < first && first < spectrum.size() / 2, "the first place is out of range");
    const Peak peak = peak_of(spectrum, first, padded);
    found.emplace_back(peak.place / size, peak.height);
  }
  return found;
}

}  // namespace

void bind_time_terms(py::module_& module) {
  using Theirs = Held<Ticks>;
  py::classh<Ticks>(module, "Ticks", py::is_final())
      .def(py::init([](const Times& times) { return Ticks(below(times, kLatest)); }))
      .def_property_readonly("span", [](Theirs self) { return held(self).span; })
      .def_property_readonly("is_sparse", [](Theirs self) { return held(self).is_sparse(); })
      .def_property_readonly("times", [](Theirs self) { return shared(held(self).times); })
      .def_property_readonly("growth", [](Theirs self) { return shared(held(self).growth); })
      .def("by_time", [](Theirs self, const Series& values) {
        return shared(dense_ticks(self).by_time(of_length(values, held(self).rows())));
      });
  py::classh<Trends>(module, "Trends", py::is_final()).def(py::init([](Theirs ticks) {
    return unlocked(1000 * held(ticks).rows(), [&] { return Trends(*ticks); });
  }));
  py::classh<Contest>(module, "Contest", py::is_final())
      .def(py::init(&contest_of))
      .def_property_readonly("values",
                             [](Held<Contest> self) { return shared(held(self).values()); })
      .def_property_readonly("whitened",
                             [](Held<Contest> self) { return shared(held(self).whitened); })
      .def_property_readonly("length",
                             [](Held<Contest> self) { return held(self).described.length(); })
      .def_property_readonly("fit", [](Held<Contest> self) { return held(self).leader.fit; })
      .def_property_readonly("naming", [](Held<Contest> self) { return held(self).leader.naming; })
      .def_property_readonly("saving", [](Held<Contest> self) { return held(self).saving; })
      .def("offer", offer)
      .def("offer_trends", trends)
      .def("offer_harmonics", waves<offer_harmonics>)
      .def("offer_growing", waves<offer_growing>)
      .def("offer_profiles", profiles)
      .def("offer_steps", steps)
      .def("offer_rhythms", rhythms)
      .def("with_its_harmonics", tuned)
      .def("windows", windows)
      .def("pulse_period", pulse);
  module.def("growing", [](std::uint32_t most) { return growing(most); });
  module.def("peaks", peaks);
  module.def("sharpened", sharpened);
}

}  // namespace causent::bindings
