#include "model/time/segments.hpp"

#include <iterator>
#include <numeric>

namespace causent::detail {

namespace {

constexpr std::int64_t kBlock = 128;  // rows

}  // namespace

Segments::Segments(Series values, Times times, std::size_t least, std::size_t most)
    : times_(std::move(times)),
      sums_(rows() + 1),
      cuttable_(rows()),
      least_(static_cast<std::int64_t>(std::clamp<std::size_t>(least, 1, sums_.size()))),
      edges_{0, static_cast<std::int64_t>(rows())} {
  if (!std::is_sorted(times_.begin(), times_.end())) {
    order_.resize(rows());
    std::iota(order_.begin(), order_.end(), 0);
    std::stable_sort(order_.begin(), order_.end(),
                     [&](auto a, auto b) { return times_[a] < times_[b]; });
    const Times sorted(rows());
    fill(sorted.room(), rows(), [&](std::size_t row) { return times_[row]; }, order_.data());
    times_ = sorted;
    values = map([&](std::size_t row) { return values[row]; },
                 Shared<std::uint32_t>(order_.data(), rows()));
  }
  double all = sums_.room()[0] = cuttable_.room()[0] = 0;
  for (std::size_t i = 0; i < rows(); ++i) sums_.room()[i + 1] = all += values[i];
  const auto later = [](std::int64_t time, std::int64_t before) { return int{time > before}; };
  fill(cuttable_.room() + 1, rows() - 1, later, times_.begin() + 1, times_.begin());
  for (const double* own = sums_.begin(); sums_.end() - own > kBlock; own += kBlock) {
    float strays[kBlock];
    vectorised([=, &strays, slope = (own[kBlock] - own[0]) / kBlock] {
      for (std::int32_t i = 0; i < kBlock; ++i) strays[i] = std::abs(own[i] - own[0] - slope * i);
    });
    strays_.push_back(strays[last_largest(strays, kBlock)]);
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
  for (std::int64_t& edge : finer) edge = times_[edge];
  const Series fit(rows());
  for (std::size_t i = 0; i <= cuts(); ++i) {
    const std::int64_t first = edges_[i], end = edges_[i + 1];
    const double level = (sums_[end] - sums_[first]) / static_cast<double>(end - first);
    std::fill(fit.room() + first, fit.room() + end, level);
  }
  if (order_.empty()) return {fit, finer};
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

// The ends of the blocks give a gain to beat. Most blocks cannot, by how far their sums stray.
Segments::Cut Segments::best_cut(std::int64_t first, std::int64_t end) const {
  const std::int64_t from = first + least_, to = end - least_ + 1;
  const std::int64_t begin = round_up(from, kBlock), last = (to - 1) / kBlock * kBlock;
  const double length = end - first, level = (sums_[end] - sums_[first]) / length;
  const auto excess = [&](std::int64_t row) {
    return std::abs(sums_[row] - sums_[first] - level * (row - first));
  };
  const auto spread = [&](std::int64_t row) { return double(row - first) * (end - row); };
  double least = 0;
  for (std::int64_t row = begin; row <= last; row += kBlock)
    least = std::max(least, cuttable_[row] * squared(excess(row)) / spread(row));
  Cut best{first, 0};
  std::int64_t open = from;  // the rows from here on are not ruled out
  const auto scan = [&](std::int64_t stop) {
    if (const Cut cut = scanned(first, end, open, stop); cut.gain > 0 && cut.gain >= best.gain)
      best = cut, least = std::max(least, cut.gain / length);
  };
  for (std::int64_t row = begin; row < last; row += kBlock) {
    const double most = std::max(excess(row), excess(row + kBlock)) + strays_[row / kBlock];
    if (1.001 * most * most >= least * std::min(spread(row), spread(row + kBlock))) continue;
    if (open < row) scan(row);
    open = row + kBlock;
  }
  scan(to);
  return best;
}

Segments::Cut Segments::scanned(std::int64_t first, std::int64_t end, std::int64_t from,
                                std::int64_t to) const {
  constexpr std::int64_t kChunk = 1024;
  Cut best{first, 0};
  const auto length = static_cast<std::int32_t>(end - first);
  const double start = sums_[first], level = (sums_[end] - start) / length;
  for (std::int64_t row = from; row < to; row += kChunk) {
    const std::int32_t count = std::min(kChunk, to - row), offset = row - first;
    float gains[kChunk];  // as `gain`, but over the length
    vectorised([=, &gains, sums = sums_.begin() + row, open = cuttable_.begin() + row] {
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
