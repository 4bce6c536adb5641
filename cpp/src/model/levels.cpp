#include "model/levels.hpp"

#include <numeric>

#include "model/tuning.hpp"

namespace causent::detail {
namespace {

constexpr std::size_t kNone = SIZE_MAX;

/// Adds weights times values to each row's group. A run of one group is summed apart, since each
/// addition to one place would wait for the last.
void add_by_group(const Grouping& set, const Series& values, double* sums) {
  const std::int64_t* const groups = set.groups.begin();
  const float *weights = set.weights.begin(), *value = values.begin();
  const auto term = [=](std::size_t t) { return double{weights[t]} * value[t]; };
  for (std::size_t t = 0, size = values.size(); t < size;) {
    const std::int64_t group = groups[t];
    double run = 0;
    for (; t + 4 <= size && groups[t + 3] == group && groups[t + 2] == group &&
           groups[t + 1] == group && groups[t] == group;
         t += 4) {
      run += (term(t) + term(t + 1)) + (term(t + 2) + term(t + 3));
    }
    if (t < size && groups[t] == group) run += term(t), ++t;
    sums[group] += run;
  }
}

}  // namespace

Levels::Levels(std::vector<Grouping> sets) {
  std::vector<std::size_t> counts;
  std::size_t plain = 0;  // each such set holds the constant
  for (Grouping& set : sets) {
    const std::size_t first = counts.size();
    counts.resize(first + 1 + *std::max_element(set.groups.begin(), set.groups.end()));
    energies_.resize(counts.size(), tuning.rounding);
    for (const std::int64_t group : set.groups) rank_ += counts[first + group]++ == 0;
    if (!set.weights) set.weights = constant(set.groups.size(), 1), rank_ -= plain++ > 0;
    add_by_group(set, set.weights, &energies_[first]);
    sets_.push_back({std::move(set), first});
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

void Levels::solve(std::vector<double>& sums) const {
  for (const std::size_t level : order_) {
    for (const Entry& entry : columns_[level]) sums[entry.level] -= entry.value * sums[level];
  }
  for (std::size_t level = 0; level < sums.size(); ++level) sums[level] *= inverses_[level];
  for (auto level = order_.rbegin(); level != order_.rend(); ++level) {
    double slope = sums[*level];
    for (const Entry& entry : columns_[*level]) slope -= entry.value * sums[entry.level];
    sums[*level] = slope;
  }
}

Sheet Levels::left(Sheet table) const {
  for (Series& series : table) {
    std::vector<double> slopes(energies_.size());
    for (const Set& set : sets_) add_by_group(set, series, &slopes[set.first]);
    solve(slopes);
    for (const Set& set : sets_) {
      const auto less = [slope = &slopes[set.first]](double value, double weight,
                                                     std::int64_t group) {
        return value - weight * slope[group];
      };
      update(series, less, set.weights, set.groups);
    }
  }
  return table;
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
