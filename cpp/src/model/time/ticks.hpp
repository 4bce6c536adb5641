// The times of a series' rows, and the waves and profiles on them.
#pragma once

#include "model/series.hpp"

namespace causent::detail {

inline constexpr double kTurn = 6.283185307179586;

/// Returns a wave's cosine and sine, at the times from 0 on.
Sheet wave(double frequency, std::size_t span);

/// Returns the cosine and the sine of each of a wave's first harmonics.
Sheet harmonics(const Sheet& wave, std::size_t count);

/// Returns Chebyshev's polynomials of degrees 1 to `count`, at some places between -1 and 1.
Sheet chebyshev(const Shared<double>& places, std::size_t count);

/// The times of some rows, counted from the earliest. Several rows may share one.
class Ticks {
 public:
  explicit Ticks(const Times& given);

  std::size_t rows() const { return times.size(); }
  /// Whether a number for each time would be too many. Nothing below may then be called.
  bool is_sparse() const { return span > kSparsest * rows(); }

  /// Returns the sum of the rows at each time.
  Series by_time(const Series& values) const;
  /// Returns each row's value in a series by time.
  Series by_row(const Series& series) const;

  /// The mean at each phase of a period, and the squares that those explain.
  struct Profile {
    Series means;
    double explained;
  };
  /// `sums` are by time.
  Profile profile(const Series& sums, std::size_t period) const;

  /// Returns each row's value in a profile.
  Series repeated(const Series& profile) const;

  Times times;
  std::size_t span;
  double deviation;  ///< of the times
  Series growth;     ///< the time, at unit variance

 private:
  static constexpr std::size_t kSparsest = 64;

  Series counts_;  ///< by time; none, if each row's time is its number
};

}  // namespace causent::detail
