// The waves, the profiles and the lines of seasons.
#pragma once

#include "model/series.hpp"

namespace causent::detail {

/// The times of some rows, counted from the earliest. Several rows may share one.
class Ticks {
 public:
  explicit Ticks(const Times& times);

  std::size_t rows() const { return rows_; }
  std::size_t span() const { return span_; }

  /// Returns the sum of the rows at each time.
  Series by_time(const Series& values) const;

  /// Returns the cosine and the sine of each of a frequency's first harmonics.
  Sheet harmonics(double frequency, std::size_t count) const;

  /// The mean at each phase of a period, and the squares that those explain.
  struct Profile {
    std::vector<double> means;
    double explained = 0;
  };
  /// `sums` are by time.
  Profile profile(const Series& sums, std::size_t period) const;

  /// Returns each row's value in a profile.
  Series repeated(const Series& profile) const;

 private:
  Series by_row(const Series& series) const;

  std::size_t rows_, span_;
  std::vector<std::size_t> times_;  ///< none, if each row's is its number
  Series counts_;                   ///< by time, if there are those
};

/// A periodogram's highest point from some place on, and its power over the mean of all.
struct Peak {
  double place, height;
};

/// `spectrum` has real and imaginary parts in turn.
Peak peak_of(const Series& spectrum, std::size_t first);

/// Returns a frequency near a peak of a series' periodogram, moved to its top by Newton's step.
double sharpened(const Series& series, double frequency);

}  // namespace causent::detail
