#include "causent/symbols.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/kernels.hpp"
#include "parallel.hpp"
#include "require.hpp"
#include "states.hpp"

namespace causent {
namespace {

using namespace detail;

/// Adds sign * log(the count of its state) to each row.
void add_log_counts(const States& states, double sign, std::vector<double>& local) {
  const std::vector<std::uint32_t> counts = states.counts();
  std::vector<double> logs(counts.size());
  for (std::size_t s = 0; s < counts.size(); ++s)
    logs[s] = counts[s] > 1 ? sign * std::log(counts[s]) : 0;
  for (std::size_t i = 0; i < local.size(); ++i) local[i] += logs[states.ids[i]];
}

/// The local values of H(X | Z).
std::vector<double> surprise(const States& x, const States& z) {
  std::vector<double> local(x.ids.size());
  add_log_counts(z, 1, local);
  add_log_counts(States(z, x), -1, local);
  return local;
}

/// The sum of n log n.
double concentration(const std::vector<std::uint32_t>& counts) {
  constexpr std::size_t kSmall = 1024;
  static const std::vector<double> small = [] {
    std::vector<double> table(kSmall);
    for (std::size_t i = 1; i < kSmall; ++i) table[i] = static_cast<double>(i) * std::log(i);
    return table;
  }();
  const auto weight = [table = small.data()](std::uint32_t n) {
    return n < kSmall ? table[n] : n * std::log(n);
  };
  // Four at a time, or each addition would wait for the one before it.
  double sum = 0;
  const std::uint32_t *n = counts.data(), *end = n + counts.size();
  for (; end - n >= 4; n += 4) sum += (weight(n[0]) + weight(n[1])) + (weight(n[2]) + weight(n[3]));
  for (; n != end; ++n) sum += weight(*n);
  return sum;
}

double concentration(const States& states) { return concentration(states.counts()); }

}  // namespace

Estimate symbol_entropy(Symbols x, Symbols z) {
  require(x.cols() > 0, "x needs a column");
  return Estimate(surprise(States(x, x.rows()), States(z, x.rows())));
}

Estimate symbol_mutual_information(Symbols x, Symbols y, Symbols z) {
  require(x.cols() > 0 && y.cols() > 0, "x and y each need a column");
  const std::size_t n = x.rows();
  const States target(y, n), given(z, n);
  std::vector<double> local = surprise(target, given);
  const std::vector<double> left = surprise(target, States(given, States(x, n)));
  for (std::size_t i = 0; i < n; ++i) local[i] -= left[i];
  return Estimate(std::move(local));
}

Matrix<double> symbol_mutual_information_batch(Symbols xs, std::size_t x_width, Symbols ys,
                                               std::size_t y_width, Symbols z,
                                               const Execution& execution) {
  require(x_width > 0 && xs.cols() % x_width == 0, "x_width must divide the columns of xs");
  require(y_width > 0 && ys.cols() % y_width == 0, "y_width must divide the columns of ys");
  const std::size_t n = ys.rows();
  const States given(z, n);
  const double in_z = concentration(given);
  std::vector<States> with_x;
  std::vector<double> in_xz;
  for (std::size_t c = 0; c < xs.cols(); c += x_width) {
    if (execution.poll) execution.poll();
    in_xz.push_back(concentration(with_x.emplace_back(given, States(xs.columns(c, x_width), n))));
  }
  Matrix<double> values(with_x.size(), ys.cols() / y_width);
  parallel_for(values.cols, 1 + 100'000 / (n * (values.rows + 1)), execution,
               [&](std::size_t begin, std::size_t end, const Execution& nested) {
                 for (std::size_t b = begin; b < end; ++b) {
                   const States y(ys.columns(b * y_width, y_width), n);
                   const double before = in_z - concentration(States(given, y));
                   for (std::size_t a = 0; a < values.rows; ++a) {
                     nested.poll();
                     const double after = in_xz[a] - concentration(States(with_x[a], y));
                     values(a, b) = (before - after) / static_cast<double>(n);
                   }
                 }
               });
  return values;
}

double byte_mutual_information(Bytes x, Bytes y, Bytes z) {
  require(x.cols() > 0 && y.cols() > 0, "x and y each need a column");
  const std::size_t n = x.rows();
  require_rows(n);
  std::vector<ByteColumn> columns;
  std::size_t cells = 1, sizes[3] = {1, 1, 1}, *size = sizes;
  for (const Bytes& table : {z, y, x}) {
    require_same_rows(table, n);
    for (std::size_t c = 0; c < table.cols(); ++c) {
      const std::uint8_t* values = &table(0, c);
      require(&table(n - 1, c) == values + n - 1, "each column must be contiguous");
      // A history's next column has only one value that the last one lacks.
      const bool moved = !columns.empty() && columns.back().values == values + 1;
      const int most = moved ? std::max<int>(columns.back().alphabet - 1, values[0])
                             : kernels().largest_byte(values, n);
      columns.push_back({values, static_cast<std::uint16_t>(most + 1)});
      *size *= most + 1;
      require((cells *= most + 1) <= kMostByteStates, "the symbols have too many joint states");
    }
    ++size;
  }

  const std::vector<std::uint32_t> joint = kernels().tally(columns, n, cells);

  std::vector<std::uint32_t> n_z(sizes[0]), n_yz(sizes[0] * sizes[1]), n_xz(sizes[0] * sizes[2]);
  const std::uint32_t* cell = joint.data();
  for (std::size_t given = 0, yz = 0; given < sizes[0]; ++given) {
    std::uint32_t* const with_x = &n_xz[given * sizes[2]];
    for (std::size_t target = 0; target < sizes[1]; ++target, ++yz) {
      std::uint32_t sum = 0;
      for (std::size_t source = 0; source < sizes[2]; ++source, ++cell) {
        sum += *cell;
        with_x[source] += *cell;
      }
      n_z[given] += n_yz[yz] = sum;
    }
  }
  const double before = concentration(n_z) - concentration(n_yz);
  return (before - (concentration(n_xz) - concentration(joint))) / static_cast<double>(n);
}

std::vector<std::int32_t> joint_states(Symbols symbols) {
  const States states(symbols, symbols.rows());
  std::vector<std::int32_t> numbers(states.size, -1), result(symbols.rows());
  std::int32_t seen = 0;
  for (std::size_t i = 0; i < result.size(); ++i) {
    std::int32_t& number = numbers[states.ids[i]];
    if (number < 0) number = seen++;
    result[i] = number;
  }
  return result;
}

}  // namespace causent
