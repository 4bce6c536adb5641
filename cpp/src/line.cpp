#include "line.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/kernels.hpp"
#include "parallel.hpp"

namespace causent::detail {
namespace {

struct Keyed {
  double key;
  std::int32_t row;
};

constexpr auto by_key = [](const Keyed& a, const Keyed& b) { return a.key < b.key; };

/// Deals the keys into as many equal-width buckets, and crowded buckets again. A comparison sort
/// mispredicts every other branch, and takes several times as long.
void bucket_sort(Keyed* items, std::size_t n, int depth) {
  double low = items[0].key, high = low;
  for (std::size_t i = 1; i < n; ++i) {
    low = std::min(low, items[i].key);
    high = std::max(high, items[i].key);
  }
  const double scale = static_cast<double>(n - 1) / (high - low);
  if (depth == 0 || !std::isfinite(scale) || scale == 0) return std::sort(items, items + n, by_key);

  const auto bucket = [&](const Keyed& item) {
    return static_cast<std::int32_t>((item.key - low) * scale);
  };
  const std::vector<Keyed> copy(items, items + n);
  std::vector<std::uint32_t> next(n + 1);
  for (const Keyed& item : copy) ++next[bucket(item) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (const Keyed& item : copy) items[next[bucket(item)]++] = item;

  for (std::size_t b = 0, begin = 0; b < n; begin = next[b++]) {
    if (next[b] - begin > 16) bucket_sort(items + begin, next[b] - begin, depth - 1);
  }
  for (std::size_t i = 1; i < n; ++i) {
    const Keyed item = items[i];
    std::size_t j = i;
    for (; j > 0 && item.key < items[j - 1].key; --j) items[j] = items[j - 1];
    items[j] = item;
  }
}

}  // namespace

Line::Line(View<double> column) {
  std::vector<Keyed> items(column.rows());
  std::size_t n = 0;
  for (std::size_t i = 0; i < column.rows(); ++i) {
    items[n] = {column(i), static_cast<std::int32_t>(i)};
    n += !std::isnan(column(i));
  }
  if (n > 0) bucket_sort(items.data(), n, 4);
  keys.resize(n);
  rows.resize(n);
  for (std::size_t i = 0; i < n; ++i) {
    keys[i] = items[i].key;
    rows[i] = items[i].row;
  }
}

// The binary searches run side by side, and without branches.
std::vector<Span> Line::within(const double* radii, const Execution& execution) const {
  constexpr std::size_t kPiece = 2048;
  const std::size_t n = keys.size();
  std::vector<Span> spans(n);
  parallel_for(n, kPiece, execution, [&](std::size_t begin, std::size_t end, const Execution&) {
    const double* key = keys.data();
    // Fetched ahead, where their cache misses overlap.
    double own_radii[kPiece];
    for (std::size_t i = begin; i < end; ++i) own_radii[i - begin] = radii[rows[i]];
    for (std::size_t first = begin; first < end; first += kPacket) {
      double centre[kPacket], radius[kPacket], widest = 0;
      for (std::size_t l = 0; l < kPacket; ++l) {
        centre[l] = key[std::min(first + l, end - 1)];
        radius[l] = own_radii[std::min(first + l, end - 1) - begin];
        widest = std::max(widest, radius[l]);
      }
      // No search goes further than `reach` ranks.
      std::size_t reach = kPacket;
      while (reach < n &&
             ((first >= reach && centre[0] - key[first - reach] <= widest) ||
              (first + reach < n && key[first + reach] - centre[kPacket - 1] <= widest))) {
        reach *= 4;
      }
      const std::size_t size = std::min(reach + kPacket, n);
      std::size_t low[kPacket], high[kPacket];
      std::fill_n(low, kPacket, std::min(first - std::min(first, reach), n - size));
      std::fill_n(high, kPacket, std::min(first, n - size));
      // `low` closes in on the first key in range, and `high` on the last.
      for (std::size_t left = size; left > 1; left -= left / 2) {
        const std::size_t half = left / 2;
        for (std::size_t l = 0; l < kPacket; ++l) {
          low[l] += half & (0 - std::size_t{centre[l] - key[low[l] + half - 1] > radius[l]});
          high[l] += half & (0 - std::size_t{key[high[l] + half] - centre[l] <= radius[l]});
        }
      }
      for (std::size_t l = 0; l < kPacket && first + l < end; ++l) {
        spans[first + l] = {static_cast<std::uint32_t>(low[l]),
                            static_cast<std::uint32_t>(high[l] + 1)};
      }
    }
  });
  return spans;
}

// A rectangle's count is the difference between two counts of the points before a place on a.
void count_in_plane(const Line& a, const std::vector<Span>& a_spans, const Line& b,
                    const std::vector<Span>& b_spans, std::int32_t* counts) {
  const std::size_t n = a.rows.size();
  std::vector<std::uint32_t> rank_on_b(n), arrivals(n), next(n + 2);
  for (std::uint32_t rank = 0; rank < n; ++rank) rank_on_b[b.rows[rank]] = rank;
  for (const Span& span : a_spans) {
    ++next[span.low + 1];
    ++next[span.high + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Edge> edges(2 * n);
  for (std::uint32_t i = 0; i < n; ++i) {
    arrivals[i] = rank_on_b[a.rows[i]];
    const Span along = a_spans[i], across = b_spans[arrivals[i]];
    edges[next[along.low]++] = {along.low, across.high, across.low, i};
    edges[next[along.high]++] = {along.high, across.low, across.high, i};
  }
  std::vector<std::int32_t> by_rank(n);
  kernels().sweep(arrivals, edges, by_rank.data());
  for (std::size_t i = 0; i < n; ++i) counts[a.rows[i]] = by_rank[i];
}

}  // namespace causent::detail
