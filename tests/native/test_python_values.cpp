// The calls of python_values.py, in C++. The series are chaotic, so a simulation that differed in
// one bit would fail every test here.
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>

#include "check.hpp"
#include "tables.hpp"

using namespace causent;

namespace {

std::vector<double> from_python(const std::string& name) {
  std::ifstream file("python_values.txt");
  std::string line;
  while (std::getline(file, line) && line.rfind(name + " ", 0) != 0) continue;
  CHECK(file.good());
  std::istringstream numbers(line.substr(name.size()));
  return {std::istream_iterator<double>(numbers), {}};
}

/// The mean and the first local values.
std::vector<double> summary(const Estimate& estimate) {
  return {estimate.value, estimate.local[0], estimate.local[1], estimate.local[2]};
}

/// z -> y -> x, in the order x, y, z.
Matrix<double> chain() {
  const std::vector<double> x0{0.1, 0.2, 0.3};
  OscillatorOptions options;
  options.x0 = x0;
  return oscillators(Graph(3, {{2, 1}, {1, 0}}), 0.3, 200, options);
}

template <class T>
struct Lagged {
  explicit Lagged(View<T> series) : past(series.slice(0, 199)), next(series.slice(1, 199)) {}
  View<T> past, next;
};

}  // namespace

TEST(the_simulator_equals_python) {
  const Matrix<double> states = chain();
  CHECK(std::vector<double>(&states(199), &states(199) + 3) == from_python("last_state"));
}

TEST(ksg_equals_python) {
  const Matrix<double> states = chain();
  const View<double> x = states.view().columns(0), y = states.view().columns(1);
  CHECK_CLOSE(summary(ksg_entropy(x)), from_python("entropy"));
  CHECK_CLOSE(summary(ksg_mutual_information(x, y)), from_python("mutual_information"));

  const Matrix<double> scores = standardize(states).scores;
  const auto [past, next] = Lagged<double>(scores);
  KsgOptions options;
  options.normalize = false;
  CHECK_CLOSE(
      summary(ksg_mutual_information(past.columns(2), next.columns(0), past.columns(0), options)),
      from_python("transfer_entropy"));
  options.k = 6;
  options.algorithm = KsgAlgorithm::kTwo;
  options.minkowski_p = 2;
  options.theiler = 3;
  CHECK_CLOSE(summary(ksg_mutual_information(past.columns(2), next.columns(0), past.columns(0, 2),
                                             options)),
              from_python("causation_entropy"));
}

TEST(jitter_breaks_ties_as_in_python) {
  Matrix<double> coarse = chain();
  for (double& value : coarse.values) value = std::floor(4 * value);
  CHECK_CLOSE(summary(ksg_mutual_information(coarse.view().columns(0), coarse.view().columns(1))),
              from_python("tied_information"));
}

TEST(symbol_estimates_equal_python) {
  const Matrix<std::int32_t> symbols = tests::quantized(chain(), 4);
  const auto [past, next] = Lagged<std::int32_t>(symbols);
  CHECK_CLOSE(summary(symbol_mutual_information(past.columns(1), next.columns(0), past.columns(0))),
              from_python("symbol_transfer_entropy"));
}

TEST(surrogates_equal_python) {
  const Matrix<double> scores = standardize(chain()).scores;
  const View<double> z = scores.view().columns(2);
  const Matrix<std::int32_t> rows = shuffle_among_neighbours(KdTree(z).nearest(z, 5).rows, 3, 7);
  CHECK(std::vector<double>(&rows(2), &rows(2) + 12) == from_python("surrogate"));
}
