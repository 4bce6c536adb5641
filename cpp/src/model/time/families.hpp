// The families of functions of time. Each offers its fits to a contest, and returns the terms of
// the one that then leads; or nothing, if none took the lead.
//
// The terms are what a test conditions on. They may hold more than the fit: a function of a
// seasonal series has harmonics that the series lacks.
#pragma once

#include "model/time/contest.hpp"
#include "model/time/lines.hpp"
#include "model/time/ticks.hpp"

namespace causent::detail {

/// A line, a parabola, and then ever finer cosines.
class Trends {
 public:
  explicit Trends(const Ticks& ticks);

  std::size_t rows() const { return times_.size(); }
  Sheet offer(Contest& contest) const;

 private:
  Sheet curves(std::size_t count) const;

  Times times_;
  double last_;
  std::vector<std::size_t> counts_;
  std::optional<NestedFits> fits_;
};

/// Moves a strong line to where all its harmonics fit best, by Gauss and Newton's steps. In a few
/// cycles the others pull its own peak aside, and each of them multiplies that error.
double with_its_harmonics(const Series& values, const Ticks& ticks, double frequency);

/// A line's first harmonics.
Sheet offer_harmonics(Contest& contest, const Ticks& ticks, double frequency);

/// The same with amplitudes that grow or fade.
Sheet offer_growing(Contest& contest, const Ticks& ticks, double frequency);

/// A level for each phase of a whole period that has this line. Returns the period, or 0.
std::size_t offer_profiles(Contest& contest, const Ticks& ticks, double frequency);

/// Segmentations into ever fewer levels. Returns the times at which those start.
std::vector<std::int64_t> offer_steps(Contest& contest, const Times& times);

/// Returns the windows in which a rhythm's period is read, unless there are too few rows.
Sheet rhythm_windows(const Contest& contest, const Ticks& ticks);

/// A wave whose phase is a polynomial. It follows the strongest line from window to window; their
/// places are in cycles a row.
Sheet offer_rhythms(Contest& contest, const Ticks& ticks, const std::vector<Peak>& lines);

/// Returns the period that divides the gaps between the largest shocks beyond chance, or 0.
std::size_t pulse_period(const Series& shocks, const Ticks& ticks);

}  // namespace causent::detail
