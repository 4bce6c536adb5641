#include "line.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <tuple>

#include "kernels/kernels.hpp"
#include "parallel.hpp"

namespace causent::detail {
namespace {

/// A cell with more keys than this is dealt again.
constexpr std::size_t kCrowd = 16;
static_assert(kCrowd + kPacket <= Line::kPadding);

/// Deals keys and their rows into cells, and crowded cells again, until none is more than `reach`
/// places from its own. A comparison sort mispredicts every other branch, and takes several times
/// as long.
Cells deal(double* keys, std::int32_t* rows, std::size_t n, int depth, std::size_t& reach) {
  const auto [low, high] = extent({keys, n});
  const std::size_t cells = std::min<std::size_t>(2 * n, INT32_MAX);
  const double scale = static_cast<double>(cells) / (high - low);
  if (depth == 0 || !std::isnormal(scale)) {
    std::vector<std::pair<double, std::int32_t>> items(n);
    for (std::size_t i = 0; i < n; ++i) items[i] = {keys[i], rows[i]};
    std::sort(items.begin(), items.end());
    for (std::size_t i = 0; i < n; ++i) std::tie(keys[i], rows[i]) = items[i];
    return {0, 0, {0, static_cast<std::uint32_t>(n), static_cast<std::uint32_t>(n)}};
  }

  struct Item {
    double key;
    std::int32_t row;
    std::uint32_t cell;
  };
  const std::unique_ptr<Item[]> items(new Item[n]);
  std::vector<std::uint32_t> starts(cells + 3);
  std::uint32_t most = 0;
  for (std::size_t i = 0; i < n; ++i) {
    items[i] = {keys[i], rows[i], static_cast<std::uint32_t>((keys[i] - low) * scale)};
    most = std::max(most, ++starts[items[i].cell + std::size_t{2}]);
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::size_t i = 0; i < n; ++i) {
    const std::uint32_t place = starts[items[i].cell + std::size_t{1}]++;
    keys[place] = items[i].key;
    rows[place] = items[i].row;
  }
  reach = std::max(reach, std::min<std::size_t>(most, kCrowd) - 1);
  for (std::size_t cell = 0; most > kCrowd && cell <= cells; ++cell) {
    const std::size_t first = starts[cell], size = starts[cell + 1] - first;
    if (size > kCrowd) deal(keys + first, rows + first, size, depth - 1, reach);
  }
  return {low, scale, std::move(starts)};
}

}  // namespace

// Inlined, it has its running minimum kept in memory, and takes five times as long.
__attribute__((noinline)) std::pair<double, double> extent(View<double> column) {
  double low = HUGE_VAL, high = -HUGE_VAL;
  for (std::size_t i = 0; i < column.rows(); ++i) {
    low = std::min(low, column(i));  // a NaN in second place is passed over
    high = std::max(high, column(i));
  }
  return {low, high};
}

Line::Line(View<double> column) : rows(column.rows()) {
  std::vector<double> padded(column.rows() + 2 * kPadding);
  double* const dealt = padded.data() + kPadding;
  std::size_t n = 0, reach = 0;
  for (std::size_t i = 0; i < column.rows(); ++i) {
    const double key = dealt[n] = column(i);
    rows[n] = static_cast<std::int32_t>(i);
    n += !std::isnan(key);
  }
  rows.resize(n);
  keys.resize(n + kPadding);
  std::fill_n(padded.data(), kPadding, -HUGE_VAL);
  for (double* end : {dealt + n, &keys[n]}) std::fill_n(end, kPadding, HUGE_VAL);
  cells = deal(dealt, rows.data(), n, 4, reach);
  kernels().settle(dealt, std::vector(rows).data(), reach, *this);
}

std::vector<Span> Line::within(const double* radii, const Execution& execution) const {
  std::vector<Span> spans(rows.size());
  parallel_for(rows.size(), kPiece, execution,
               [&](std::size_t begin, std::size_t end, const Execution&) {
                 kernels().within(*this, radii, begin, end, spans.data());
               });
  return spans;
}

std::vector<std::int32_t> count_in_plane(const Line& a, const std::vector<Span>& a_spans,
                                         const Line& b, const std::vector<Span>& b_spans) {
  const std::size_t n = a.rows.size();
  std::vector<std::uint32_t> by_row(n), rank_on_b(n);
  for (std::uint32_t rank = 0; rank < n; ++rank) by_row[b.rows[rank]] = rank;
  for (std::size_t i = 0; i < n; ++i) rank_on_b[i] = by_row[a.rows[i]];
  std::vector<std::int32_t> counts(n);
  kernels().count_in_rectangles(
      {n, rank_on_b.data(), a_spans.data(), b_spans.data(), counts.data()});
  return counts;
}

}  // namespace causent::detail
