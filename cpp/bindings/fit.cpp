#include "model/entropy.hpp"
#include "model/kind.hpp"
#include "model/tuning.hpp"
#include "tables.hpp"

namespace causent::bindings {
namespace {

using namespace detail;

void tune(const py::dict& constants) {
  const auto real = [&](const char* name) { return constants[name].cast<double>(); };
  const auto whole = [&](const char* name) { return constants[name].cast<std::size_t>(); };
  Tuning set{real("ROUNDING"),
             real("PREDICTED"),
             real("MARGIN"),
             real("CLIP"),
             real("FLOOR"),
             real("MOST_FLOOR"),
             real("LEAST_SPREAD"),
             real("KNEE"),
             real("STATE"),
             real("ROWS_FOR_CURVES"),
             real("STRAIGHT_PRODUCT"),
             real("KEPT_ROWS"),
             whole("ROWS_A_COLUMN"),
             whole("ROWS_A_LEVEL"),
             whole("FEATURES"),
             whole("NOISE_ORDER"),
             whole("MOST_HARMONICS"),
             whole("SHORT_LAG"),
             constants["CALM_SCALES"].cast<std::vector<double>>(),
             constants["WINDOWS"].cast<std::array<double, 3>>(),
             {}};
  for (const py::handle test : constants["TESTS"]) {
    const auto [part, count, of_shape, weight] =
        test.cast<std::tuple<std::string, std::size_t, bool, double>>();
    set.tests.push_back({part == "products", count, of_shape, weight});
  }
  tuning = std::move(set);
}

std::shared_ptr<Source> source_of(const Series& values, const Series& anomaly,
                                  const Series& innovations, const Sheet& curves,
                                  const Sheet& features, const Sheet& shapes,
                                  const std::optional<Series>& state,
                                  const std::optional<Shared<bool>>& missing, bool labels,
                                  bool discrete, bool timed) {
  const std::size_t length = values.size();
  require(!features.empty() && curves.empty() == shapes.empty() && !(labels && curves.empty()),
          "a table is empty");
  auto source = std::make_shared<Source>();
  source->values = values;
  source->anomaly = of_length(anomaly, length);
  source->innovations = of_length(innovations, length);
  source->curves = of_length(curves, length);
  source->features = of_length(features, length);
  source->shapes = of_length(shapes, length);
  if (state) source->state = of_length(*state, length);
  if (missing) source->missing = of_length(*missing, length);
  source->labels = labels, source->discrete = discrete, source->timed = timed;
  return source;
}

std::shared_ptr<Fit> fit_of(const Times& rows, const Times& depth, Held<Projection> time,
                            std::size_t levels, double own, const Sheet& spreads,
                            const Pairs& target, const Pairs& curved, const Pairs& straight,
                            bool linear) {
  const std::size_t length = depth.size(), count = held(time).rows();
  of_length(rows, count);
  require(rows[0] >= 0 && rows[count - 1] < std::int64_t(length) &&
              std::adjacent_find(rows.begin(), rows.end(), std::greater_equal<>()) == rows.end(),
          "the rows must ascend");
  require(!target.empty(), "expected a target");
  return unlocked(1000 * count * !linear + 20 * count, [&] {
    return std::make_shared<Fit>(
        Rows(rows, depth), Timing{*time, levels, own, of_length(spreads, count)},
        terms_of(target, length, !linear), terms_of(curved, length, !linear),
        terms_of(straight, length, false), linear);
  });
}

py::tuple shape(Held<Fit> self, Held<Projection> conditions, const Sheet& lines,
                const Sheet& values, const Pairs& source, const Pairs& partners,
                std::size_t curves) {
  const Rows& rows = held(self).rows;
  require(held(conditions).rows() == rows.size(), "the series differ in length");
  const LinkShape found = unlocked(1000 * rows.size(), [&] {
    std::vector<Sheet> groups{of_length(lines, rows.size())};
    append(groups, curve_groups(rows, terms_of(source, rows.length, true),
                                terms_of(partners, rows.length, true), curves));
    return shape_of(*conditions, std::move(groups), of_length(values, rows.size()));
  });
  return py::make_tuple(found.of_mean.excess, found.of_mean.strengths, found.of_squares.strengths);
}

auto weights_of(Held<Fit> self, bool recent, double cost) {
  return unlocked(500 * held(self).rows.size(), [&] { return row_weights(*self, recent, cost); });
}

py::tuple entropy(Held<Fit> self, const std::optional<Series>& weights,
                  const std::vector<std::size_t>& responses, const std::vector<bool>& untied) {
  const Fit& fit = held(self);
  require(responses.size() == untied.size(), "expected a flag for each response");
  for (const std::size_t i : responses) require(i < fit.residuals.size(), "no such response");
  const Entropy found = unlocked(500 * fit.rows.size(), [&] {
    return entropy_of(Noise(fit, weights ? of_length(*weights, fit.rows.size()) : Series()),
                      responses, untied);
  });
  return py::make_tuple(found.normal, found.shape, found.error);
}

}  // namespace

void bind_fit(py::module_& module) {
  module.def("tune", tune);
  module.def("recent_means", recent_means);
  py::classh<Source>(module, "Source", py::is_final()).def(py::init(&source_of));
  py::classh<Fit>(module, "Fit", py::is_final())
      .def(py::init(&fit_of))
      .def_property_readonly("projection", [](Held<Fit> self) { return held(self).projection; })
      .def_property_readonly("values", [](Held<Fit> self) { return held(self).values; })
      .def_property_readonly("residual", [](Held<Fit> self) { return held(self).residuals[0]; })
      .def_property_readonly("firsts", [](Held<Fit> self) { return held(self).firsts; })
      .def_property_readonly("means", [](Held<Fit> self) { return held(self).means; })
      .def_property_readonly("variances", [](Held<Fit> self) { return held(self).variances; })
      .def_property_readonly("freedom", [](Held<Fit> self) { return held(self).freedom; })
      .def("row_weights", weights_of)
      .def("entropy", entropy)
      .def("shape", shape);
}

}  // namespace causent::bindings
