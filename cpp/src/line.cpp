#include "line.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <tuple>

#include "kernels/kernels.hpp"
#include "parallel.hpp"
#include "staged.hpp"

namespace causent::detail {
namespace {

/// A cell with more keys than this is dealt again.
constexpr std::size_t kCrowd = 16;
static_assert(kCrowd + kPacket <= Line::kPadding);

/// Keys beside the rows that they are from.
struct Items {
  double* keys;
  std::int32_t* rows;
  Items operator+(std::size_t offset) const { return {keys + offset, rows + offset}; }
};

/// Deals items into cells in `to`, and crowded cells again, until none is more than `reach` places
/// from its own. `from` is overwritten. A comparison sort mispredicts every other branch, and takes
/// several times as long.
Cells deal(Items from, Items to, std::size_t n, int depth, std::size_t& reach) {
  const auto [low, high] = extent({from.keys, n});
  const std::size_t cells = std::min<std::size_t>(2 * n, INT32_MAX - 1);
  const double scale = static_cast<double>(cells) / (high - low);
  if (depth == 0 || !std::isnormal(scale)) {
    std::vector<std::pair<double, std::int32_t>> items(n);
    for (std::size_t i = 0; i < n; ++i) items[i] = {from.keys[i], from.rows[i]};
    std::sort(items.begin(), items.end());
    for (std::size_t i = 0; i < n; ++i) std::tie(to.keys[i], to.rows[i]) = items[i];
    return {0, 0, {0, static_cast<std::uint32_t>(n), static_cast<std::uint32_t>(n)}};
  }

  const std::unique_ptr<std::uint32_t[]> places(new std::uint32_t[2 * n]);
  for (std::size_t i = 0; i < n; ++i)
    places[i] = static_cast<std::int32_t>((from.keys[i] - low) * scale);
  std::vector<std::uint32_t> starts(cells + 3);
  const std::uint32_t most =
      place_by_cell(places.get(), places.get() + n, n, starts.data(), starts.size());
  scatter(n, to.keys, places.get(), [=](std::size_t i) { return from.keys[i]; });
  scatter(n, to.rows, places.get(), [=](std::size_t i) { return from.rows[i]; });
  reach = std::max(reach, std::min<std::size_t>(most, kCrowd) - 1);
  for (std::size_t cell = 0; most > kCrowd && cell <= cells; ++cell) {
    const std::size_t first = starts[cell], size = starts[cell + 1] - first;
    if (size <= kCrowd) continue;
    std::copy_n(to.keys + first, size, from.keys);
    std::copy_n(to.rows + first, size, from.rows);
    deal(from, to + first, size, depth - 1, reach);
  }
  return {low, scale, std::move(starts)};
}

}  // namespace

std::pair<double, double> extent(View<double> column) { return kernels().extent(column); }

Line::Line(View<double> column) : keys(column.rows() + kPadding), rows(column.rows()) {
  const Items own{keys.data(), rows.data()};
  std::size_t n = 0, reach = 0;
  staged(
      column.rows(), [&](std::size_t i) { return column(i); },
      [&](std::size_t i, double key) {
        own.keys[n] = key;
        own.rows[n] = static_cast<std::int32_t>(i);
        n += !std::isnan(key);
      });
  rows.resize(n);
  keys.resize(n + kPadding);
  const std::unique_ptr<double[]> padded(new double[n + 2 * kPadding]);
  const std::unique_ptr<std::int32_t[]> dealt_rows(new std::int32_t[n]);
  const Items dealt{padded.get() + kPadding, dealt_rows.get()};
  std::fill_n(padded.get(), kPadding, -HUGE_VAL);
  for (const Items& items : {own, dealt}) std::fill_n(items.keys + n, kPadding, HUGE_VAL);
  cells = deal(own, dealt, n, 4, reach);
  kernels().settle(dealt.keys, dealt.rows, reach, *this);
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
  scatter(n, by_row.data(), b.rows.data(), [](std::size_t rank) { return rank; });
  for (std::size_t i = 0; i < n; ++i) rank_on_b[i] = by_row[a.rows[i]];
  std::vector<std::int32_t> counts(n);
  kernels().count_in_rectangles(
      {n, rank_on_b.data(), a_spans.data(), b_spans.data(), counts.data()});
  return counts;
}

}  // namespace causent::detail
