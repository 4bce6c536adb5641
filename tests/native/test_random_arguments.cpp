// Seeded mixtures of odd shapes, values and options. A call may refuse them, but what it returns
// is finite, and the sanitizers see to the rest.
#include <stdexcept>

#include "check.hpp"
#include "tables.hpp"

using namespace causent;

namespace {

class Arguments {
 public:
  explicit Arguments(unsigned seed) : random_(seed) {}

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  std::size_t size(std::initializer_list<std::size_t> choices) { return pick(choices); }

  /// Of any scale, often tied, and now and then with one wild value.
  Matrix<double> table(std::size_t rows, std::size_t cols) {
    Matrix<double> result = tests::reals(rows, cols, random_());
    const double grid = pick({0.0, 2.0, 20.0, 1e9, 1e9});
    const double scale = pick({1.0, 1.0, 1.0, 5e-324, 1e-310, 1e-170, 1e-45, 1e39, 1e140});
    for (double& value : result.values) value = std::round(value * grid) * scale;
    if (!result.values.empty() && random_() % 8 == 0) {
      const double wild = pick({std::nan(""), HUGE_VAL, -1.7e308, 9e149, -9e149});
      result.values[random_() % result.values.size()] = wild;
    }
    return result;
  }

  KsgOptions options() {
    KsgOptions options;
    options.k = size({1, 1, 4, 4, 8});
    options.algorithm = static_cast<KsgAlgorithm>(pick({0, 0, 0, 1, 2}));
    options.minkowski_p = pick({HUGE_VAL, HUGE_VAL, 1.0, 2.0, 1.01, 1e300});
    options.noise_level = pick({0.0, 1e-8, 1e-320, 1.0});
    options.normalize = pick({false, true});
    options.theiler = size({0, 0, 1, 3});
    return options;
  }

 private:
  std::mt19937 random_;
};

using Call = std::function<std::vector<double>(Arguments&, View<double> xs, std::size_t x_width,
                                               View<double> y, View<double> z)>;

void check_survives(const Call& call) {
  constexpr unsigned kRounds = 150;
  unsigned answered = 0;
  for (unsigned seed = 0; seed < kRounds; ++seed) {
    Arguments draw(seed);
    const std::size_t rows = draw.size({1, 2, 5, 9, 16, 17, 33}), width = draw.size({1, 1, 2});
    const Matrix<double> xs = draw.table(rows, width * draw.size({0, 1, 17, 17}));
    const Matrix<double> y = draw.table(rows, draw.size({1, 1, 2}));
    const Matrix<double> z = draw.table(rows, draw.size({0, 1, 3}));
    answered += !tests::throws<std::invalid_argument>([&] {
      for (const double value : call(draw, xs, width, y, z)) CHECK(std::isfinite(value));
    });
  }
  CHECK(answered > kRounds / 8);
}

}  // namespace

TEST(ksg_information_survives_random_arguments) {
  check_survives([](Arguments& draw, auto xs, std::size_t, auto y, auto z) {
    return ksg_mutual_information(xs, y, z, draw.options()).local;
  });
}

TEST(ksg_entropy_survives_random_arguments) {
  check_survives([](Arguments& draw, auto, std::size_t, auto y, auto z) {
    return ksg_entropy(y, z, draw.options()).local;
  });
}

TEST(the_batch_kernel_survives_random_arguments) {
  check_survives([](Arguments& draw, auto xs, std::size_t width, auto y, auto z) {
    return ksg_mutual_information_batch(xs, width, y, z, draw.options());
  });
}

TEST(the_tree_survives_random_arguments) {
  check_survives([](Arguments& draw, auto, std::size_t, auto y, auto) {
    const KdTree tree(y);
    const Matrix<double> queries = draw.table(9, y.cols());
    const std::vector<double> radii(9, HUGE_VAL);
    CHECK(tree.count_within(queries, radii).back() == static_cast<std::int32_t>(y.rows()));
    return tree.nearest(queries, draw.size({1, y.rows()})).distances.values;
  });
}
