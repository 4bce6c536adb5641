#include "model/segments.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "require.hpp"

namespace causent::detail {

Segments::Segments(std::vector<double> sums, std::vector<bool> cuttable, std::size_t least,
                   std::size_t most)
    : sums_(std::move(sums)),
      cuttable_(std::move(cuttable)),
      least_(static_cast<std::int64_t>(std::min(least, sums_.size()))),
      edges_{0, static_cast<std::int64_t>(cuttable_.size())} {
  require(sums_.size() == cuttable_.size() + 1 && least > 0, "expected a sum for each edge");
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

std::pair<Edges, Edges> Segments::merge(std::size_t count, std::size_t with_spares) {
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
  std::set_union(edges_.begin(), edges_.end(), spare.begin(), spare.end(),
                 std::back_inserter(finer));
  return {edges_, finer};
}

double Segments::gain(std::int64_t first, std::int64_t cut, std::int64_t end) const {
  const auto before = static_cast<double>(cut - first), length = static_cast<double>(end - first);
  const double excess = (sums_[cut] - sums_[first]) * length - (sums_[end] - sums_[first]) * before;
  return excess * excess / (length * before * (length - before));
}

Segments::Cut Segments::best_cut(std::int64_t first, std::int64_t end) const {
  Cut best{first, 0};
  for (std::int64_t row = first + least_; row + least_ <= end; ++row) {
    if (const double one = gain(first, row, end); one >= best.gain && cuttable_[row]) {
      best = {row, one};
    }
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
