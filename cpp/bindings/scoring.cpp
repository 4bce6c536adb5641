#include "model/p_values.hpp"
#include "model/survey.hpp"
#include "tables.hpp"

namespace causent::bindings {
namespace {

using namespace detail;
using Lags = std::vector<std::uint32_t>;
using Columns = std::vector<std::vector<std::shared_ptr<Source>>>;

constexpr double kMostFreedom = 1e7;

/// About how many numbers one term takes.
std::size_t work_of(const Fit& fit) { return fit.rows.size() * (fit.linear ? 20 : 1000); }

std::shared_ptr<Scorer> scorer_of(Held<Responses> responses, const Pairs& partners,
                                  double allowance, std::size_t least) {
  const Terms terms = terms_of(partners, held(responses).fit->rows.length, true);
  require(responses->means > 0, "expected a response of the mean");
  return std::make_shared<Scorer>(responses, terms, allowance, least);
}

py::tuple score(Held<Scorer> self, const Pairs& terms, const std::vector<double>& weights,
                double state_width) {
  const Fit& fit = held(self).fit;
  require(!weights.empty() && !terms.empty() && terms.size() % weights.size() == 0,
          "expected a weight for each lag");
  const Candidate candidate{terms_of(terms, fit.rows.length, !self->factors.empty()), weights,
                            state_width};
  const Verdict found =
      unlocked(work_of(fit) * terms.size(), [&] { return self->score(candidate); });
  const py::object window = found.window.rows > 1 ? py::object(to_numpy(found.window)) : py::none();
  return py::make_tuple(found.log_p, found.covered, found.best, window);
}

auto best_product(Held<Scorer> self, const Pairs& pairs, const std::vector<double>& weights,
                  std::size_t given, bool many) {
  const Terms terms = terms_of(pairs, held(self).fit.rows.length, true);
  require(weights.size() == terms.size(), "expected a weight for each term");
  return unlocked(work_of(self->fit),
                  [&] { return self->best_product(terms, weights, given, many); });
}

std::shared_ptr<Pool> pool_of(const Columns& sources) {
  require(!sources.empty() && !sources[0].empty(), "expected some sources");
  const std::size_t length = held(sources[0][0]).values.size();
  std::vector<Sources> all;
  for (const auto& columns : sources) {
    for (const auto& column : columns) of_length(held(column).values, length);
    require(!columns.empty(), "expected a source's columns");
    all.emplace_back(columns.begin(), columns.end());
  }
  return unlocked(100 * length * all.size(),
                  [&] { return std::make_shared<Pool>(std::move(all)); });
}

/// Returns a table for each of the pool's sources and lags.
template <class T>
Table<const T> by_lag(Held<Scorer> self, Held<Pool> pool, const Lags& lags, const Dense<T>& array) {
  of_length(held(pool).sources[0][0]->values, held(self).fit.rows.length);
  const Table<const T> all = table(array);
  require(!lags.empty() && all.rows == pool->sources.size() && all.cols == lags.size(),
          "expected a number for each source and lag");
  return all;
}

/// Returns look(survey), run without the GIL.
template <class Look>
auto surveyed(Held<Scorer> self, Held<Pool> pool, const Lags& lags, Numbers weights,
              const Dense<bool>& free, Look look) {
  const Survey survey{held(self),
                      held(pool),
                      {lags.begin(), lags.end()},
                      by_lag(self, pool, lags, weights),
                      by_lag(self, pool, lags, free)};
  return unlocked(work_of(self->fit) * pool->sources.size(), [&] { return look(survey); });
}

py::array screen(Held<Scorer> self, Held<Pool> pool, const Lags& lags, Numbers weights,
                 const Dense<bool>& free, double level) {
  return to_numpy(surveyed(self, pool, lags, weights, free,
                           [&](const Survey& survey) { return survey.screen(level); }));
}

auto propose(Held<Scorer> self, Held<Pool> pool, const Lags& lags, Numbers weights,
             const Dense<bool>& free, bool coarse, std::size_t count) {
  std::vector<std::tuple<double, std::size_t, std::size_t, std::size_t>> found;
  for (const Proposal& one : surveyed(self, pool, lags, weights, free, [&](const Survey& survey) {
         return survey.propose(coarse, count);
       }))
    found.emplace_back(one.nats, one.source, one.first, one.end);
  return found;
}

py::array quick(Held<Responses> self, const Pairs& pairs) {
  const Fit& fit = *held(self).fit;
  require(!self->values.empty(), "expected a response");
  const Terms terms = terms_of(pairs, fit.rows.length, false);
  return to_numpy(
      unlocked(50 * fit.rows.size() * terms.size(), [&] { return quick_scores(*self, terms); }));
}

py::array joint_scores(Held<Scorer> self, Held<Pool> pool, const Lags& lags,
                       const Dense<bool>& free) {
  const Table<const bool> flags = by_lag(self, pool, lags, free);
  return to_numpy(unlocked(50 * self->fit.rows.size() * free.size(), [&] {
    return pool->joint_scores(*self->responses, {lags.begin(), lags.end()}, flags);
  }));
}

py::array log_chi_squares(Numbers statistics, Numbers freedoms) {
  require(statistics.size() == freedoms.size(), "expected a freedom for each statistic");
  py::array_t<double> out(
      std::vector<py::ssize_t>(statistics.shape(), statistics.shape() + statistics.ndim()));
  double* const log_p = out.mutable_data();
  for (py::ssize_t i = 0, count = out.size(); i < count; ++i) {
    const double freedom = freedoms.data()[i];
    require(freedom >= 0 && freedom < kMostFreedom, "a freedom is out of range");
    log_p[i] = log_chi_square(statistics.data()[i], static_cast<std::size_t>(freedom));
  }
  return out;
}

py::array joined_rows(Numbers log_p, Numbers weights) {
  const auto all = table(log_p), shares = table(weights);
  require(all.cols == shares.cols && (shares.rows == 1 || shares.rows == all.rows),
          "expected weights for all rows, or for each");
  std::vector<double> out(all.rows);
  for (std::size_t i = 0; i < all.rows; ++i) {
    Joined joined;
    for (std::size_t k = 0; k < all.cols; ++k) joined.add(all[i][k], shares[i % shares.rows][k]);
    out[i] = joined.log_p();
  }
  return to_numpy(std::move(out));
}

}  // namespace

void bind_scoring(py::module_& module) {
  using Theirs = Held<Responses>;
  py::classh<Responses>(module, "Responses", py::is_final())
      .def(py::init([](Held<Fit> fit, bool own, bool wander, bool smooth) {
        return unlocked(4 * work_of(held(fit)),
                        [&] { return std::make_shared<Responses>(fit, own, wander, smooth); });
      }))
      .def_property_readonly("values",
                             [](Theirs self) {
                               return to_numpy<float>(held(self).values,
                                                      held(self).fit->rows.size());
                             })
      .def_property_readonly("floors", [](Theirs self) { return held(self).floors; })
      .def_property_readonly("wander", [](Theirs self) { return held(self).wander; })
      .def_property_readonly("means", [](Theirs self) { return held(self).means; })
      .def("quick_scores", quick);
  py::classh<Pool>(module, "Pool", py::is_final()).def(py::init(&pool_of));
  py::classh<Scorer>(module, "Scorer", py::is_final())
      .def(py::init(&scorer_of))
      .def("score", score)
      .def("best_product", best_product)
      .def("joint_scores", joint_scores)
      .def("screen", screen)
      .def("propose", propose);
  module.def("log_chi_square", log_chi_squares);
  module.def("joined", joined_rows);
}

}  // namespace causent::bindings
