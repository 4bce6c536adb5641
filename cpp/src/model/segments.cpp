#include "model/segments.hpp"

#include <iterator>
#include <numeric>

namespace causent::detail {

Segments::Segments(const Series& values, Times times, std::size_t least, std::size_t most)
    : times_(std::move(times)),
      order_(values.size()),
      sums_(values.size() + 1),
      cuttable_(values.size()),
      least_(static_cast<std::int64_t>(std::clamp<std::size_t>(least, 1, sums_.size()))),
      edges_{0, static_cast<std::int64_t>(values.size())} {
  std::iota(order_.begin(), order_.end(), 0);
  if (!std::is_sorted(times_.begin(), times_.end()))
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
    for (std::int64_t place = first; place < end; ++place) fit.room()[order_[place]] = level;
  }
  return {fit, finer};
}

double Segments::gain(std::int64_t first, std::int64_t cut, std::int64_t end) const {
  const auto before = static_cast<double>(cut - first), length = static_cast<double>(end - first);
  const double excess = (sums_[cut] - sums_[first]) * length - (sums_[end] - sums_[first]) * before;
  return excess * excess / (length * before * (length - before));
}

Segments::Cut Segments::best_cut(std::int64_t first, std::int64_t end) const {
  Cut best{first, 0};
  const auto length = static_cast<double>(end - first);
  const double start = sums_[first], all = sums_[end] - start;
  auto before = static_cast<double>(least_);
  for (std::int64_t row = first + least_; row + least_ <= end; ++row, ++before) {
    // `gain`, but with no division unless this is the best so far.
    const double top = squared((sums_[row] - start) * length - all * before);
    if (top >= best.gain * length * before * (length - before) && cuttable_[row])
      best = {row, gain(first, row, end)};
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
