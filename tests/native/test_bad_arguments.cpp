#include <array>
#include <stdexcept>

#include "check.hpp"
#include "tables.hpp"

using namespace causent;
using namespace tests;

#define REFUSED(...) CHECK_THROWS(std::invalid_argument, __VA_ARGS__)

namespace {

constexpr std::size_t kHuge = std::size_t{1} << 32;
const Matrix<double> kTable = reals(20, 2);
const Matrix<std::int32_t> kSymbols = quantized(kTable, 3);
const View<double> kX = kTable, kShort = kX.slice(0, 19), kEmpty = kX.slice(0, 0);
const Graph kPair(2, {{0, 1}});

/// One value, over and over.
template <class T>
View<T> repeated(const T& value, std::size_t rows, std::size_t cols = 1) {
  return {&value, rows, cols, 0, 0};
}

template <class Options, class Base, class T, class Value>
Options with(T Base::* field, Value value) {
  Options options;
  options.*field = static_cast<T>(value);
  return options;
}

void check_ksg_refuses(View<double> x, View<double> z, const KsgOptions& options = {}) {
  REFUSED(ksg_entropy(x, z, options));
  REFUSED(ksg_mutual_information(x, x, z, options));
  REFUSED(ksg_mutual_information_batch(x, 1, x, z, options));
}

}  // namespace

TEST(views_and_matrices_refuse_impossible_shapes) {
  REFUSED(View<double>(nullptr, 3));
  CHECK_THROWS(std::length_error, repeated(1.0, kHuge, kHuge));
  CHECK_THROWS(std::length_error, repeated(1.0, SIZE_MAX, 0));
  CHECK_THROWS(std::length_error, Matrix<double>(kHuge, kHuge));
  CHECK_THROWS(std::out_of_range, kX.slice(1, 20));
  CHECK_THROWS(std::out_of_range, kX.slice(21, 0));
  CHECK_THROWS(std::out_of_range, kX.slice(2, SIZE_MAX));
  CHECK_THROWS(std::out_of_range, kX.columns(2));
  Matrix<double> grown = kTable;
  ++grown.rows;
  REFUSED(standardize(grown));
  REFUSED(standardize(repeated(1.0, 0, kHuge)));
}

TEST(ksg_refuses_bad_tables) {
  check_ksg_refuses({}, {});
  check_ksg_refuses(kEmpty, {});
  check_ksg_refuses(kX, kShort);
  check_ksg_refuses(repeated(1.0, kHuge), {});
  for (const double value : {std::nan(""), HUGE_VAL, -1e200}) {
    check_ksg_refuses(repeated(value, 20), kX);
    check_ksg_refuses(kX, repeated(value, 20));
  }
  for (const std::size_t width : {std::size_t{0}, std::size_t{3}, SIZE_MAX}) {
    REFUSED(ksg_mutual_information_batch(kX, width, kX));
  }
}

TEST(a_table_with_no_columns_is_absent_whatever_its_rows) {
  CHECK(ksg_entropy(kX, repeated(1.0, 100 * kHuge, 0)).local == ksg_entropy(kX).local);
}

TEST(ksg_refuses_bad_options) {
  using O = KsgOptions;
  for (const O& options :
       {with<O>(&O::k, 0), with<O>(&O::k, 20), with<O>(&O::k, SIZE_MAX), with<O>(&O::theiler, 8),
        with<O>(&O::theiler, SIZE_MAX), with<O>(&O::minkowski_p, 0.5),
        with<O>(&O::minkowski_p, NAN), with<O>(&O::noise_level, -1), with<O>(&O::noise_level, NAN),
        with<O>(&O::times, kShort), with<O>(&O::times, kX)}) {
    check_ksg_refuses(kX, kX, options);
  }
  check_ksg_refuses(repeated(1.0, 20), {}, with<O>(&O::noise_level, 0));
}

TEST(the_tree_refuses_bad_arguments) {
  REFUSED(KdTree(kEmpty));
  REFUSED(KdTree(kX.columns(0, 0)));
  REFUSED(KdTree(repeated(std::nan(""), 3)));
  const KdTree tree(kX);
  REFUSED(tree.nearest(kX, 0));
  REFUSED(tree.nearest(kX, SIZE_MAX));
  REFUSED(tree.nearest(kX.columns(0), 1));
  REFUSED(tree.nearest(repeated(HUGE_VAL, 3, 2), 1));
  REFUSED(tree.count_within(kX, kShort.columns(0)));
  REFUSED(tree.count_within(kX, repeated(-1.0, 20)));
  REFUSED(tree.count_within(kX, repeated(std::nan(""), 20)));
}

TEST(a_tree_survives_being_moved_from) {
  KdTree tree(kX);
  const KdTree other = std::move(tree);
  CHECK(tree.nearest(kX, 2).rows.values == other.nearest(kX, 2).rows.values);
}

TEST(symbol_estimates_refuse_bad_arguments) {
  const Symbols x = kSymbols, shorter = x.slice(0, 19);
  REFUSED(symbol_entropy({}));
  REFUSED(symbol_entropy(x.slice(0, 0)));
  REFUSED(symbol_entropy(x, shorter));
  REFUSED(symbol_entropy(repeated(0, kHuge)));
  REFUSED(symbol_mutual_information(x, shorter));
  REFUSED(symbol_mutual_information(x, x, shorter));
  REFUSED(symbol_mutual_information_batch(x, 0, x, 1));
  REFUSED(symbol_mutual_information_batch(x, 1, x, SIZE_MAX));
  REFUSED(symbol_mutual_information_batch(shorter, 1, x, 1));
  REFUSED(joint_states({}));
}

TEST(byte_information_refuses_bad_arguments) {
  const std::vector<std::uint8_t> column(20, 255);
  const Bytes x = column;
  REFUSED(byte_mutual_information(x, {}));
  REFUSED(byte_mutual_information(x.slice(0, 0), x.slice(0, 0)));
  REFUSED(byte_mutual_information(x, x.slice(0, 19)));
  REFUSED(byte_mutual_information(x, repeated(column[0], 20)));
  REFUSED(byte_mutual_information(x, x, x));
}

TEST(surrogates_refuse_bad_arguments) {
  REFUSED(shuffle_within_states({}, 1, 0));
  REFUSED(shuffle_within_states(kSymbols, SIZE_MAX, 0));
  CHECK_THROWS(std::length_error, shuffle_within_states(repeated(0, 2000), INT32_MAX, 0));
  REFUSED(shuffle_among_neighbours({}, 1, 0));
  REFUSED(shuffle_among_neighbours(kSymbols, SIZE_MAX, 0));
  for (const std::int32_t row : {-1, 20, INT32_MIN}) {
    REFUSED(shuffle_among_neighbours(repeated(row, 20), 1, 0));
  }
}

TEST(the_simulator_refuses_bad_arguments) {
  REFUSED(Graph(kX));
  REFUSED(Graph(0, {}));
  REFUSED(Graph(SIZE_MAX, {}));
  REFUSED(Graph(2, {{0, 2}}));
  REFUSED(Graph(2, {{0, 1, NAN}}));
  REFUSED(oscillators(kPair, NAN, 10));
  REFUSED(oscillators(kPair, 0.1, 0));
  REFUSED(oscillators(kPair, 0.1, SIZE_MAX));
  REFUSED(anticipatory(0.1, 2, 10));
  using O = OscillatorOptions;
  for (const O& options : {with<O>(&O::a, NAN), with<O>(&O::discard, -1), with<O>(&O::discard, NAN),
                           with<O>(&O::discard, 1e300), with<O>(&O::x0, kX)}) {
    REFUSED(oscillators(kPair, 0.1, 10, options));
    REFUSED(anticipatory(0.1, 0.5, 10, options));
  }
  REFUSED(oscillators(kPair, 0.1, 10, with<O>(&O::blink, NAN)));
  CHECK_THROWS(std::domain_error, oscillators(kPair, 0.1, 100, with<O>(&O::a, 9)));
}

TEST(the_simulator_survives_bad_callbacks) {
  using O = OscillatorOptions;
  const auto run = [](auto callback) {
    return std::array<std::function<void()>, 2>{
        [=] { oscillators(kPair, 0.1, 10, with<O>(&O::f, callback)); },
        [=] { oscillators(kPair, 0.1, 10, with<O>(&O::g, callback)); }};
  };
  for (const auto& call : run([](auto...) -> Matrix<double> { throw 7; })) {
    CHECK(throws<int>(call));
  }
  for (const auto& call : run([](auto...) { return Matrix<double>(3, 1); })) REFUSED(call());
  const auto hollow = [](View<double> like, auto...) {
    Matrix<double> result(like.rows(), like.cols());
    result.values.clear();
    return result;
  };
  for (const auto& call : run(hollow)) REFUSED(call());
}
