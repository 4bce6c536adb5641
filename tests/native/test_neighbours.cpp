#include <algorithm>

#include "brute_force.hpp"
#include "check.hpp"
#include "tables.hpp"

using namespace causent;
using tests::reals;

namespace {

struct Shape {
  std::size_t rows, x, y, z, k, theiler;
};

// Sizes lie on both sides of a vector's and a leaf's.
const Shape kShapes[] = {{2, 1, 1, 0, 1, 0},   {5, 2, 1, 2, 4, 0},  {17, 1, 2, 0, 3, 2},
                         {25, 1, 1, 1, 24, 0}, {33, 3, 2, 1, 1, 5}, {70, 1, 1, 3, 4, 0}};
const double kNorms[] = {1, 2, 3.5, HUGE_VAL};

/// Random X, Y and Z, and options that leave them as they are.
struct Problem {
  explicit Problem(Shape shape, double p = HUGE_VAL, KsgAlgorithm algorithm = KsgAlgorithm::kOne)
      : table(reals(shape.rows, shape.x + shape.y + shape.z)),
        x(table.view().columns(0, shape.x)),
        y(table.view().columns(shape.x, shape.y)),
        z(table.view().columns(shape.x + shape.y, shape.z)) {
    options.k = shape.k;
    options.algorithm = algorithm;
    options.minkowski_p = p;
    options.theiler = shape.theiler;
    options.noise_level = 0;
    options.normalize = false;
  }

  void check_information() const {
    CHECK_CLOSE(ksg_mutual_information(x, y, z, options).local,
                brute_force::information(x, y, z, options));
  }

  void check_batch() const {
    std::vector<double> singles;
    for (std::size_t c = 0; c < x.cols(); ++c) {
      singles.push_back(ksg_mutual_information(x.columns(c), y, z, options).value);
    }
    CHECK_CLOSE(ksg_mutual_information_batch(x, 1, y, z, options), singles);
  }

  Matrix<double> table;
  View<double> x, y, z;
  KsgOptions options;
};

}  // namespace

TEST(the_tree_equals_brute_force) {
  for (const Shape& shape : kShapes) {
    const Matrix<double> points = reals(shape.rows, shape.x), queries = reals(11, shape.x, 1);
    const KdTree tree(points);
    const Neighbours found = tree.nearest(queries, shape.k);
    const auto counts = tree.count_within(queries, found.distances.view().columns(shape.k - 1));
    for (std::size_t q = 0; q < queries.rows; ++q) {
      std::vector<double> all;
      for (std::size_t i = 0; i < points.rows; ++i) {
        all.push_back(brute_force::distance(queries, q, points, i));
      }
      for (std::size_t j = 0; j < shape.k; ++j) {
        CHECK(found.distances(q, j) == all[found.rows(q, j)]);
      }
      std::sort(all.begin(), all.end());
      CHECK(std::equal(all.begin(), all.begin() + shape.k, &found.distances(q)));
      CHECK(counts[q] == static_cast<std::int32_t>(shape.k));
    }
  }
}

TEST(ksg_information_equals_brute_force) {
  using A = KsgAlgorithm;
  for (const Shape& shape : kShapes) {
    for (const A algorithm : {A::kOne, A::kTwo, A::kSharedRadius}) {
      for (const double p : kNorms) Problem(shape, p, algorithm).check_information();
    }
  }
}

TEST(ksg_information_equals_brute_force_where_z_is_crowded) {
  Problem({400, 3, 2, 1, 20, 3}).check_information();
}

TEST(ksg_counts_are_strict_where_distances_tie) {
  Problem problem({90, 1, 1, 1, 6, 0});
  for (double& value : problem.table.values) value = std::round(8 * value);
  problem.check_information();
}

TEST(ksg_entropy_equals_brute_force) {
  for (const Shape& shape : kShapes) {
    for (const double p : kNorms) {
      const Problem problem(shape, p);
      CHECK_CLOSE(ksg_entropy(problem.x, problem.z, problem.options).local,
                  brute_force::entropy(problem.x, problem.z, problem.options));
    }
  }
}

TEST(the_batch_kernel_equals_brute_force) {
  const std::pair<Shape, std::size_t> shapes_and_widths[] = {
      {{5, 16, 1, 1, 4, 0}, 1},  {{60, 19, 1, 1, 4, 0}, 1}, {{133, 9, 1, 3, 24, 0}, 1},
      {{41, 27, 2, 2, 1, 6}, 3}, {{50, 9, 1, 0, 4, 0}, 1},  {{50, 4, 1, 1, 4, 2}, 2}};
  for (const auto& [shape, width] : shapes_and_widths) {
    const Problem problem(shape);
    const auto& [table, xs, y, z, options] = problem;
    std::vector<double> expected;
    for (std::size_t c = 0; c < xs.cols(); c += width) {
      const Estimate one(brute_force::information(xs.columns(c, width), y, z, options));
      expected.push_back(one.value);
    }
    CHECK_CLOSE(ksg_mutual_information_batch(xs, width, y, z, options), expected);
  }
}

TEST(the_batch_kernel_equals_single_estimates_under_every_option) {
  using A = KsgAlgorithm;
  for (const A algorithm : {A::kOne, A::kTwo, A::kSharedRadius}) {
    for (const double p : kNorms) Problem({30, 17, 2, 2, 3, 1}, p, algorithm).check_batch();
  }
}

TEST(the_batch_kernel_equals_single_estimates_where_x_is_outlying) {
  using A = KsgAlgorithm;
  for (const A algorithm : {A::kOne, A::kTwo}) {
    for (const std::size_t theiler : {0, 2}) {
      Problem problem({150, 9, 1, 1, 4, theiler}, HUGE_VAL, algorithm);
      for (std::size_t i = 0; i < 150; ++i) {
        for (std::size_t c = 0; c < 9; ++c) problem.table(i, c) = 1 / problem.table(i, c);
      }
      problem.check_batch();
    }
  }
}

TEST(the_batch_kernel_equals_single_estimates_on_a_long_series) {
  Problem problem({2100, 1, 1, 1, 4, 0});
  problem.x = {&problem.x(0), 2100, 16, static_cast<std::ptrdiff_t>(problem.table.cols), 0};
  const auto& [table, xs, y, z, options] = problem;
  CHECK_CLOSE(ksg_mutual_information_batch(xs, 1, y, z, options, {2, {}}),
              std::vector(16, ksg_mutual_information(xs.columns(0), y, z, options, {4, {}}).value));
}

TEST(strides_may_be_negative) {
  const Matrix<double> x = reals(40, 1), y = reals(40, 1, 1);
  const std::vector<double> reversed(x.values.rbegin(), x.values.rend());
  CHECK(ksg_mutual_information({&reversed.back(), 40, 1, -1, 0}, y).local ==
        ksg_mutual_information(x, y).local);
}
