#include "check.hpp"
#include "tables.hpp"

using namespace causent;

namespace {

double logistic(double x) { return 4 * x * (1 - x); }

const Graph kNetwork(6, {{0, 1, 1}, {1, 2, 3}, {0, 2, 1}, {5, 0, 2}, {4, 5, 1}, {3, 2, 4}});

/// Eq. 20 and 23 with epsilon 0.3, from each row of `states` to the next.
void check_steps(const Matrix<double>& states, double (*f)(double), double (*g)(double, double)) {
  const std::size_t dims = states.cols / kNetwork.nodes();
  std::vector<double> totals(kNetwork.nodes()), expected;
  for (const Edge& edge : kNetwork.edges()) totals[edge.target] += edge.weight;
  for (std::size_t t = 0; t + 1 < states.rows; ++t) {
    for (std::size_t c = 0; c < states.cols; ++c) {
      expected.push_back(f(states(t, c)));
      for (const auto& [source, target, weight] : kNetwork.edges()) {
        if (target != c / dims) continue;
        const double neighbour = states(t, source * dims + c % dims);
        expected.back() += 0.3 * weight / totals[target] * g(states(t, c), neighbour);
      }
    }
  }
  CHECK_CLOSE({states.values.begin() + states.cols, states.values.end()}, expected);
}

}  // namespace

TEST(oscillators_follow_the_logistic_equations) {
  check_steps(oscillators(kNetwork, 0.3, 50), logistic,
              [](double own, double neighbour) { return logistic(neighbour) - logistic(own); });
}

TEST(oscillators_follow_the_callers_f_and_g) {
  const Matrix<double> x0 = tests::reals(6, 2);
  OscillatorOptions options;
  options.x0 = x0;
  options.f = [](View<double> states) {
    Matrix<double> next(states.rows(), 2);
    for (std::size_t i = 0; i < 12; ++i) next.values[i] = std::cos(3 * states(i / 2, i % 2));
    return next;
  };
  options.g = [](View<double> own, View<double> neighbour) {
    Matrix<double> pull(own.rows(), 2);
    for (std::size_t e = 0; e < own.rows(); ++e) {
      for (std::size_t c = 0; c < 2; ++c) pull(e, c) = neighbour(e, c) - 2 * own(e, c);
    }
    return pull;
  };
  check_steps(
      oscillators(kNetwork, 0.3, 50, options), [](double x) { return std::cos(3 * x); },
      [](double own, double neighbour) { return neighbour - 2 * own; });
}

TEST(edges_that_never_blink_on_do_nothing) {
  OscillatorOptions options;
  options.blink = 0;
  check_steps(oscillators(kNetwork, 0.3, 50, options), logistic,
              [](double, double) { return 0.0; });
}

TEST(anticipatory_coupling_follows_its_equation) {
  const Matrix<double> states = anticipatory(0.3, 0.5, 50);
  for (std::size_t t = 1; t < states.rows; ++t) {
    const double fx = logistic(states(t - 1, 0)), fy = logistic(states(t - 1, 1));
    CHECK_CLOSE({states(t, 0), states(t, 1)}, {fx, 0.7 * fy + 0.15 * (fx + logistic(fx))});
  }
}
