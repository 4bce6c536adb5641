// The standard library's selection and sort mispredict a branch at every other comparison, and
// would take most of the time of a low-dimensional estimate.
#include "order.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace causent::detail {
namespace {

constexpr auto by_key = [](const Keyed& a, const Keyed& b) { return a.key < b.key; };

/// Lomuto's partition, without a branch.
Keyed* partition_below(Keyed* first, Keyed* last, double pivot) {
  Keyed* boundary = first;
  for (Keyed* item = first; item != last; ++item) {
    const Keyed moved = *item;
    *item = *boundary;
    *boundary = moved;
    boundary += moved.key < pivot;
  }
  return boundary;
}

/// Deals the keys into as many equal-width buckets, and crowded buckets again.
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

void select(Keyed* first, Keyed* nth, Keyed* last) {
  for (int round = 0; first < nth && nth < last; ++round) {
    if (round == 64) return std::nth_element(first, nth, last, by_key);
    const double a = first->key, b = first[(last - first) / 2].key, c = last[-1].key;
    const double pivot = std::max(std::min(a, b), std::min(std::max(a, b), c));
    Keyed* boundary = partition_below(first, last, pivot);
    if (boundary == first) {  // the pivot is the least key: set its equals aside
      boundary = partition_below(first, last, std::nextafter(pivot, HUGE_VAL));
      if (nth <= boundary) return;
    }
    (nth < boundary ? last : first) = boundary;
  }
}

std::vector<Keyed> sorted(View<double> column) {
  std::vector<Keyed> items;
  items.reserve(column.rows());
  for (std::size_t i = 0; i < column.rows(); ++i) {
    if (!std::isnan(column(i))) items.push_back({column(i), static_cast<std::int32_t>(i)});
  }
  if (!items.empty()) bucket_sort(items.data(), items.size(), 4);
  return items;
}

}  // namespace causent::detail
