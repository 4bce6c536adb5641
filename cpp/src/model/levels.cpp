#include "model/levels.hpp"

#include <array>
#include <numeric>
#include <utility>

#include "model/tuning.hpp"

namespace causent::detail {
namespace {

constexpr std::size_t kNone = SIZE_MAX;
constexpr std::size_t kTogether = 8;  // series, which share each look at the sparse factor

}  // namespace

Levels::Set::Set(Grouping grouping, std::size_t place)
    : Grouping(std::move(grouping)), first(place) {
  constexpr std::size_t kShortest = 24;  // of a stretch that vectors pay for
  for (std::size_t t = 0, end, size = groups.size(); t < size; t = end) {
    const std::int64_t step = t + 1 < size && groups[t + 1] == groups[t] + 1;
    for (end = t + 1; end < size && groups[end] == groups[end - 1] + step;) ++end;
    const auto kind = end - t < kShortest ? Stretch::kAny
                      : step              ? Stretch::kCounting
                                          : Stretch::kSame;
    if (kind != Stretch::kAny || stretches.empty() || stretches.back().kind != kind)
      stretches.push_back({t, end, kind});
    stretches.back().end = end;
  }
}

void Levels::Set::add(const Series& values, double* sums) const {
  const auto more = [](double all, double weight, double value) { return all + weight * value; };
  for (const auto& [begin, end, kind] : stretches) {
    const float *weight = weights.begin() + begin, *value = values.begin() + begin;
    const std::int64_t* const group = groups.begin() + begin;
    double* const own = sums + first;
    if (kind == Stretch::kSame) {
      own[*group] +=
          total(end - begin, [=](std::size_t t) { return more(0, weight[t], value[t]); });
    } else if (kind == Stretch::kCounting) {
      fill(own + *group, end - begin, more, own + *group, weight, value);
    } else {
      for (std::size_t t = 0; t < end - begin; ++t)
        own[group[t]] = more(own[group[t]], weight[t], value[t]);
    }
  }
}

void Levels::Set::subtract(Series& values, const double* slopes) const {
  const Series out = values.spare();
  for (const auto& [begin, end, kind] : stretches) {
    const auto less = [&, at = begin, size = end - begin](auto slope_of, const auto* key) {
      const auto f = [=](double value, double weight, auto one) {
        return value - weight * slope_of(one);
      };
      fill(out.room() + at, size, f, values.begin() + at, weights.begin() + at, key);
    };
    const double *own = slopes + first, *level = own + groups[begin];
    if (kind == Stretch::kSame) {
      less([slope = *level](std::int64_t) { return slope; }, groups.begin());
    } else if (kind == Stretch::kCounting) {
      less(same, level);
    } else {
      less([=](std::int64_t group) { return own[group]; }, groups.begin() + begin);
    }
  }
  values = out;
}

Levels::Levels(std::vector<Grouping> sets) {
  std::vector<std::size_t> counts;
  std::size_t plain = 0;  // each such set holds the constant
  for (Grouping& set : sets) {
    const std::size_t first = counts.size();
    counts.resize(first + 1 + *std::max_element(set.groups.begin(), set.groups.end()));
    energies_.resize(counts.size(), tuning.rounding);
    for (const std::int64_t group : set.groups) rank_ += counts[first + group]++ == 0;
    if (!set.weights) set.weights = constant(set.groups.size(), 1), rank_ -= plain++ > 0;
    const Set& added = sets_.emplace_back(std::move(set), first);
    added.add(added.weights, energies_.data());
  }
  for (const double energy : energies_) inverses_.push_back(1 / energy);
  if (sets_.size() == 1) return;
  // A level of few rows meets few others, so it goes first and leaves the factor sparse.
  order_.resize(counts.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::stable_sort(order_.begin(), order_.end(),
                   [&](std::size_t a, std::size_t b) { return counts[a] < counts[b]; });
  factor();
}

// Row by row, each by a solve along the elimination tree (Liu 1986).
void Levels::factor() {
  const std::size_t count = order_.size();
  std::vector<std::size_t> turn(count), parent(count, kNone), seen(count, kNone), reached;
  for (std::size_t i = 0; i < count; ++i) turn[order_[i]] = i;
  std::vector<std::vector<Entry>> earlier(count);  // the Gram matrix's lower rows, term by term
  for (auto a = sets_.begin(); a != sets_.end(); ++a) {
    for (auto b = sets_.begin(); b != a; ++b) {
      for (std::size_t t = 0; t < a->groups.size(); ++t) {
        std::size_t i = a->first + a->groups[t], j = b->first + b->groups[t];
        if (turn[i] < turn[j]) std::swap(i, j);
        if (earlier[i].empty() || earlier[i].back().level != j) earlier[i].push_back({j, 0});
        earlier[i].back().value += double{a->weights[t]} * b->weights[t];
      }
    }
  }
  columns_.resize(count);
  std::vector<double> row(count);
  for (const std::size_t level : order_) {
    reached.clear();
    seen[level] = level;
    for (const Entry& entry : earlier[level]) {
      row[entry.level] += entry.value;
      for (std::size_t i = entry.level; seen[i] != level; i = parent[i]) {
        if (parent[i] == kNone) parent[i] = level;
        seen[i] = level;
        reached.push_back(turn[i]);
      }
    }
    std::sort(reached.begin(), reached.end());
    double pivot = energies_[level];
    for (const std::size_t step : reached) {
      const std::size_t i = order_[step];
      const double value = std::exchange(row[i], 0);
      for (const Entry& entry : columns_[i]) row[entry.level] -= entry.value * value;
      columns_[i].push_back({level, value * inverses_[i]});
      pivot -= value * value * inverses_[i];
    }
    inverses_[level] = pivot > tuning.rounding * energies_[level] ? 1 / pivot : 0;
  }
}

void Levels::solve(Table<double> sums) const {
  using Lanes = std::array<double, kTogether>;
  std::vector<Lanes> all(sums.cols);
  for (std::size_t level = 0; level < sums.cols; ++level) {
    for (std::size_t i = 0; i < sums.rows; ++i) all[level][i] = sums[i][level];
  }
  const auto less = [](Lanes from, double factor, const Lanes& other) {
    for (std::size_t i = 0; i < kTogether; ++i) from[i] -= factor * other[i];
    return from;
  };
  for (const std::size_t level : order_) {
    const Lanes own = all[level];
    for (const Entry& entry : columns_[level])
      all[entry.level] = less(all[entry.level], entry.value, own);
  }
  for (std::size_t level = 0; level < sums.cols; ++level)
    all[level] = less({}, -inverses_[level], all[level]);
  for (auto level = order_.rbegin(); level != order_.rend(); ++level) {
    Lanes own = all[*level];
    for (const Entry& entry : columns_[*level]) own = less(own, entry.value, all[entry.level]);
    all[*level] = own;
  }
  for (std::size_t level = 0; level < sums.cols; ++level) {
    for (std::size_t i = 0; i < sums.rows; ++i) sums[i][level] = all[level][i];
  }
}

Sheet Levels::left(Sheet table) const {
  for (std::size_t first = 0; first < table.size(); first += kTogether) {
    const Grid slopes(std::min(kTogether, table.size() - first), energies_.size());
    for (std::size_t i = 0; i < slopes.rows; ++i) {
      for (const Set& set : sets_) set.add(table[first + i], slopes[i]);
    }
    solve(slopes);
    for (std::size_t i = 0; i < slopes.rows; ++i) {
      for (const Set& set : sets_) set.subtract(table[first + i], slopes[i]);
    }
  }
  return table;
}

Series Levels::fitted(const Series& values) const {
  const Grid slopes(1, energies_.size());
  for (const Set& set : sets_) set.add(values, slopes[0]);
  solve(slopes);
  Series less = constant(values.size(), 0);
  for (const Set& set : sets_) set.subtract(less, slopes[0]);
  return scaled(less, -1);
}

Series Levels::leverages() const {
  Series all = constant(sets_[0].groups.size(), 0);
  for (const Set& set : sets_) {
    const auto more = [energy = &energies_[set.first]](double before, double weight,
                                                       std::int64_t group) {
      return before + weight * weight / energy[group];
    };
    all = map(more, all, set.weights, set.groups);
  }
  return all;
}

void Levels::add_leaked(const Series& residual, std::size_t count, float* out) const {
  std::vector<double> sums(energies_.size());
  for (const Set& set : slice(sets_, 0, count)) {
    for (std::size_t t = 0; t < residual.size(); ++t) {
      const std::size_t level = set.first + set.groups[t];
      out[t] += sums[level] * set.weights[t] / energies_[level];
      sums[level] += set.weights[t] * residual[t];
    }
  }
}

std::vector<Grouping> Levels::weighted(const Series& weights) const {
  std::vector<Grouping> sets;
  for (const Set& set : sets_) sets.push_back({set.groups, map(product, set.weights, weights)});
  return sets;
}

}  // namespace causent::detail
