#include "causent/symbols.hpp"

#include <algorithm>
#include <cmath>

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

/// n log n
double weight(std::uint32_t n) {
  static const std::vector<double> small = [] {
    std::vector<double> table(1024);
    for (std::size_t i = 1; i < table.size(); ++i) table[i] = static_cast<double>(i) * std::log(i);
    return table;
  }();
  return n < small.size() ? small[n] : n * std::log(n);
}

double concentration(const std::vector<std::uint32_t>& counts) {
  double sum = 0;
  for (const std::uint32_t n : counts) sum += weight(n);
  return sum;
}

double concentration(const States& states) { return concentration(states.counts()); }

struct Column {
  const std::uint8_t* values;
  std::uint16_t alphabet;
};

/// Counts the rows in each joint state. The narrower the key, the more rows an instruction takes.
template <class Key>
std::vector<std::uint32_t> joint_counts(const std::vector<Column>& columns, std::size_t n,
                                        std::size_t cells) {
  // Rows take turns among copies of the table, or each count would wait for the one before it.
  constexpr std::size_t kCopies = 4, kChunk = 2048;
  const std::size_t apart = cells <= 1024 ? cells : 0;
  std::vector<std::uint32_t> joint(cells + (kCopies - 1) * apart);
  for (std::size_t first = 0; first < n; first += kChunk) {
    const std::size_t rows = std::min(kChunk, n - first);
    Key keys[kChunk] = {};
    for (std::size_t c = 0; c < columns.size();) {
      // As many columns as fit are first joined in 16 bits, two at a pass.
      std::uint16_t part[kChunk] = {};
      std::uint32_t states = 1;
      while (c < columns.size() && states * columns[c].alphabet <= 65536) {
        const Column one = columns[c++];
        const bool two = c < columns.size() && states * one.alphabet * columns[c].alphabet <= 65536;
        const Column other = two ? columns[c++] : Column{one.values, 1};
        const std::uint8_t *a = one.values + first, *b = other.values + first, mask = two ? 255 : 0;
        for (std::size_t i = 0; i < rows; ++i)
          part[i] = (part[i] * unsigned{one.alphabet} + a[i]) * other.alphabet + (b[i] & mask);
        states *= one.alphabet * other.alphabet;
      }
      for (std::size_t i = 0; i < rows; ++i) keys[i] = static_cast<Key>(keys[i] * states + part[i]);
    }
    std::size_t i = 0;
    for (; i + kCopies <= rows; i += kCopies) {
      for (std::size_t copy = 0; copy < kCopies; ++copy) ++joint[copy * apart + keys[i + copy]];
    }
    for (; i < rows; ++i) ++joint[keys[i]];
  }
  for (std::size_t cell = cells; cell < joint.size(); ++cell) joint[cell % cells] += joint[cell];
  joint.resize(cells);
  return joint;
}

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
  std::vector<Column> columns;
  std::size_t cells = 1, sizes[3] = {1, 1, 1}, *size = sizes;
  for (const Bytes& table : {z, y, x}) {
    require_same_rows(table, n);
    for (std::size_t c = 0; c < table.cols(); ++c) {
      const std::uint8_t* values = &table(0, c);
      require(&table(n - 1, c) == values + n - 1, "each column must be contiguous");
      // A history's next column has only one value that the last one lacks.
      const bool moved = !columns.empty() && columns.back().values == values + 1;
      auto most = static_cast<std::uint8_t>(moved ? columns.back().alphabet - 1 : 0);
      for (std::size_t i = 0, end = moved ? 1 : n; i < end; ++i) most = std::max(most, values[i]);
      columns.push_back({values, static_cast<std::uint16_t>(most + 1)});
      *size *= most + 1;
      require((cells *= most + 1) <= kMostByteStates, "the symbols have too many joint states");
    }
    ++size;
  }

  const std::vector<std::uint32_t> joint = cells <= 65536
                                               ? joint_counts<std::uint16_t>(columns, n, cells)
                                               : joint_counts<std::uint32_t>(columns, n, cells);

  std::vector<std::uint32_t> n_z(sizes[0]), n_yz(sizes[0] * sizes[1]), n_xz(sizes[0] * sizes[2]);
  for (std::size_t yz = 0, cell = 0; yz < n_yz.size(); ++yz) {
    const std::size_t given = yz / sizes[1];
    for (std::size_t source = 0; source < sizes[2]; ++source, ++cell) {
      n_yz[yz] += joint[cell];
      n_xz[given * sizes[2] + source] += joint[cell];
    }
    n_z[given] += n_yz[yz];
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
