// Least squares on levels for groups of rows.
#pragma once

#include "model/table.hpp"

namespace causent::detail {

/// A level for each group or, with `weights`, a slope on those in each group.
struct Grouping {
  Times groups;
  Series weights;
};

class Levels {
 public:
  /// The groups are numbered from 0.
  explicit Levels(std::vector<Grouping> sets);

  std::size_t rank() const { return rank_; }
  Sheet left(Sheet table) const;
  Series fitted(const Series& values) const;
  /// Returns each row's leverage, summed over the sets as if they were orthogonal.
  Series leverages() const;
  /// Adds to each row the part of its fit, by the first `count` sets, that earlier rows make.
  void add_leaked(const Series& residual, std::size_t count, float* out) const;
  /// Returns the same sets, for tables times `weights`.
  std::vector<Grouping> weighted(const Series& weights) const;

 private:
  /// Some rows, along which the group is the same, counts up, or does anything.
  struct Stretch {
    std::size_t first, end;
    enum { kSame, kCounting, kAny } kind;
  };
  struct Set : Grouping {
    explicit Set(Grouping grouping, std::size_t place);
    /// Adds weights times values to each row's level.
    void add(const Series& values, double* sums) const;
    /// Takes weights times each row's slope off the values.
    void subtract(Series& values, const double* slopes) const;

    std::vector<Stretch> stretches;
    std::size_t first;  ///< the place of its level 0, among the levels of all sets
  };
  struct Entry {
    std::size_t level;
    double value;
  };

  void factor();
  /// Replaces sums by slopes, as [series][level].
  void solve(Table<double> sums) const;

  std::vector<Set> sets_;
  std::size_t rank_ = 0;
  std::vector<double> energies_;
  // The levels' Gram matrix as L D L': the order of elimination, 1 / D, and the columns of L.
  std::vector<std::size_t> order_;
  std::vector<double> inverses_;
  std::vector<std::vector<Entry>> columns_;
};

}  // namespace causent::detail
