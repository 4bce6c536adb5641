#include "model/scores.hpp"

#include "model/p_values.hpp"
#include "model/survey.hpp"
#include "tables.hpp"

namespace causent::bindings {
namespace {

using namespace detail;
using Flags = const Dense<bool>&;

constexpr double kMostFreedom = 1e7;

py::tuple squared_scores(Numbers features, Array<double> values, Array<double> squares,
                         Numbers floors, double freedom, Array<double> memories,
                         Array<double> corrected, Array<double> expected, double least) {
  const Responses responses{table(values),   table(squares),   floors.data(),  freedom,
                            table(memories), table(corrected), table(expected)};
  const std::size_t count = layers(features), width = size(features, 1), rows = size(features, 2);
  const std::size_t many = responses.values.rows;
  const auto fits = [&](Table<const double> one, std::size_t series) {
    return one.rows == series && one.cols == rows;
  };
  require(fits(responses.values, many) && fits(responses.squares, many) &&
              static_cast<std::size_t>(floors.size()) == many && responses.memories.rows == many &&
              (!responses.corrected.rows || fits(responses.corrected, many)) &&
              (!responses.expected.rows || fits(responses.expected, 2)),
          "the shapes differ");
  const Result<double> scores({count, width, many});
  const Result<bool> live({count, width});
  {
    const Unlocked unlocked(count * width * rows * (width + 8 * many));
    for (std::size_t i = 0; i < count; ++i)
      responses.score(layer(features, i), least, scores.part(i * width, width), live[i]);
  }
  return py::make_tuple(scores.array, live.array);
}

py::array survey(Array<float> sources, Array<double> responses, Rows rows, Rows depth, Rows lags,
                 double ridge) {
  const auto all = table(sources);
  const auto values = table(responses);
  const std::vector<std::int64_t> reach = listed(lags);
  require(rows.size() == responses.shape(1) && depth.size() == rows.size(), "the shapes differ");
  const std::int64_t *first = rows.data(), *end = first + rows.size();
  require(*first >= 0 && std::adjacent_find(first, end, std::greater_equal<>()) == end,
          "the rows must ascend");
  require_rows(all.cols);
  for (const std::int64_t lag : reach) require_rows(static_cast<std::size_t>(lag) + 1);
  const Result<double> out({all.rows, values.rows * reach.size()});
  {
    const Unlocked unlocked(out.rows * out.cols * all.cols / 2);
    if (out.rows) lagged_scores(all, values, first, depth.data(), reach, ridge, out);
  }
  return out.array;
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

py::array joined_rows(Array<double> log_p, Array<double> weights) {
  const auto all = table(log_p), shares = table(weights);
  require(all.cols == shares.cols && (shares.rows == 1 || shares.rows == all.rows),
          "expected weights for all rows, or for each");
  const Result<double> out({all.rows});
  for (std::size_t i = 0; i < all.rows; ++i)
    out.data[i] = joined(all[i], shares[i % shares.rows], all.cols);
  return out.array;
}

/// Each test sums the scores of the features from tests[0] to tests[1], and of the responses from
/// tests[2] to tests[3].
py::array nested_log_p(Numbers scores, Flags live, Array<std::int32_t> tests,
                       Array<double> weights) {
  const std::size_t count = layers(scores), width = size(scores, 1), many = size(scores, 2);
  const auto ends = table(tests);
  const auto shares = table(weights);
  require(static_cast<std::size_t>(live.size()) == count * width && ends.cols == 4 &&
              shares.rows == count && shares.cols == ends.rows,
          "the shapes differ");
  require_row_numbers({ends.data, ends.rows, 2, ends.step, 1}, width + 1);
  require_row_numbers({ends.data + 2, ends.rows, 2, ends.step, 1}, many + 1);
  const Result<double> out({count});
  const bool* const counted = live.data();
  std::vector<double> log_p(ends.rows), used(ends.rows);
  {
    const Unlocked unlocked(1000 * count);
    for (std::size_t i = 0; i < count; ++i) {
      const auto one = layer(scores, i);
      for (std::size_t k = 0; k < ends.rows; ++k) {
        double statistic = 0;
        std::size_t freedom = 0;
        for (std::int32_t feature = ends[k][0]; feature < ends[k][1]; ++feature) {
          for (std::int32_t r = ends[k][2]; r < ends[k][3]; ++r) {
            statistic += one[feature][r];
            freedom += counted[i * width + feature];
          }
        }
        log_p[k] = log_chi_square(statistic, freedom);
        used[k] = freedom ? shares[i][k] : 0;
      }
      out.data[i] = joined(log_p.data(), used.data(), ends.rows);
    }
  }
  return out.array;
}

}  // namespace

void bind_scores(py::module_& module) {
  module.def("squared_scores", squared_scores);
  module.def("lagged_scores", survey);
  module.def("log_chi_square", log_chi_squares);
  module.def("joined", joined_rows);
  module.def("nested_log_p", nested_log_p);
}

}  // namespace causent::bindings
