#include "model/segments.hpp"

#include <iterator>
#include <numeric>

namespace causent::detail {

Segments::Segments(const Series& values, Times times, std::size_t least, std::size_t most)
    : times_(std::move(times)),
      order_(values.size()),
      sums_(values.size() + 1),
      cuttable_(values.size()),
      in_order_(std::is_sorted(times_.begin(), times_.end())),
      least_(static_cast<std::int64_t>(std::clamp<std::size_t>(least, 1, sums_.size()))),
      edges_{0, static_cast<std::int64_t>(values.size())} {
  std::iota(order_.begin(), order_.end(), 0);
  if (!in_order_)
    std::stable_sort(order_.begin(), order_.end(),
                     [&](auto a, auto b) { return times_[a] < times_[b]; });
  double all = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    sums_[i + 1] = all += values[order_[i]];
    cuttable_[i] = i > 0 && times_[order_[i]] > times_[order_[i - 1]];
  }
  constexpr double kNearBest = 0.125;  // segments that gain this share of the most are cut together
  std::vector<Cut> best{best_cut(0, edges_.back())};
  while (cuts() <= most) {
    double top = 0;
    for (const Cut& cut : best) top = std::max(top, cut.gain);
    if (top == 0) return;
    Edges edges{0};
    std::vector<Cut> next;
    for (std::size_t i = 0; i < best.size(); ++i) {
      if (best[i].gain > 0 && best[i].gain >= top * kNearBest) {
        edges.push_back(best[i].row);
        next.push_back(best_cut(edges_[i], best[i].row));
        next.push_back(best_cut(best[i].row, edges_[i + 1]));
      } else {
        next.push_back(best[i]);
      }
      edges.push_back(edges_[i + 1]);
    }
    edges_ = std::move(edges);
    best = std::move(next);
  }
}

std::pair<Series, std::vector<std::int64_t>> Segments::merge(std::size_t count,
                                                             std::size_t with_spares) {
  keep_strongest(with_spares);
  const Edges more = edges_;
  keep_strongest(count);
  Edges spare, finer;
  std::set_difference(more.begin(), more.end(), edges_.begin(), edges_.end(),
                      std::back_inserter(spare));
  for (const std::size_t first : {1, 2}) {  // a cut was placed among other steps, so place it again
    for (std::size_t i = first; i <= cuts(); i += 2) {
      if (const Cut cut = best_cut(edges_[i - 1], edges_[i + 1]); cut.gain > 0) edges_[i] = cut.row;
    }
  }
  std::set_union(edges_.begin() + 1, edges_.end() - 1, spare.begin(), spare.end(),
                 std::back_inserter(finer));
  for (std::int64_t& edge : finer) edge = times_[order_[edge]];
  const Series fit(order_.size());
  for (std::size_t i = 0; i <= cuts(); ++i) {
    const std::int64_t first = edges_[i], end = edges_[i + 1];
    const double level = (sums_[end] - sums_[first]) / static_cast<double>(end - first);
    std::fill(fit.room() + first, fit.room() + end, level);
  }
  if (in_order_) return {fit, finer};
  const Series by_row(fit.size());
  for (std::size_t place = 0; place < fit.size(); ++place)
    by_row.room()[order_[place]] = fit[place];
  return {by_row, finer};
}

double Segments::gain(std::int64_t first, std::int64_t cut, std::int64_t end) const {
  const auto before = static_cast<double>(cut - first), length = static_cast<double>(end - first);
  const double excess = (sums_[cut] - sums_[first]) * length - (sums_[end] - sums_[first]) * before;
  return excess * excess / (length * before * (length - before));
}

Segments::Cut Segments::best_cut(std::int64_t first, std::int64_t end) const {
  constexpr std::int64_t kChunk = 1024;
  Cut best{first, 0};
  const auto length = static_cast<std::int32_t>(end - first);
  const double start = sums_[first], level = (sums_[end] - start) / length;
  for (std::int64_t row = first + least_; row + least_ <= end; row += kChunk) {
    const std::int32_t count = std::min(kChunk, end - least_ + 1 - row), offset = row - first;
    float gains[kChunk];  // as `gain`, but over the length
    vectorised([=, &gains, sums = &sums_[row], open = &cuttable_[row]] {
      for (std::int32_t i = 0, before = offset; i < count; ++i, ++before) {
        const float excess = sums[i] - start - level * before;
        gains[i] = open[i] * excess * excess / (float(before) * float(length - before));
      }
    });
    const std::size_t place = last_largest(gains, count);
    if (!(gains[place] > 0)) continue;
    const std::int64_t cut = row + place;
    if (const double own = gain(first, cut, end); own >= best.gain) best = {cut, own};
  }
  return best;
}

void Segments::keep_strongest(std::size_t count) {
  const auto of = [&](std::size_t i) {
    return i == 0 || i > cuts() ? HUGE_VAL : gain(edges_[i - 1], edges_[i], edges_[i + 1]);
  };
  std::vector<double> gains;
  for (std::size_t i = 0; i < edges_.size(); ++i) gains.push_back(of(i));
  while (cuts() > count) {
    const auto weakest = std::min_element(gains.begin() + 1, gains.end() - 1) - gains.begin();
    edges_.erase(edges_.begin() + weakest);
    gains.erase(gains.begin() + weakest);
    for (const auto i : {weakest - 1, weakest}) gains[i] = of(static_cast<std::size_t>(i));
  }
}

}  // namespace causent::detail
