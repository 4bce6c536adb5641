// The nats that a family of time terms saves, in describing a series as autoregressive noise.
#pragma once

#include "model/autoregression.hpp"

namespace causent::detail {

/// A family's fit to a series, the numbers in that fit, and the nats that name it.
struct Family {
  Series fit;
  double numbers, naming;
};

/// One series, which is given at `rows` of the timeline and has so many trials. Each lag of its
/// `noise` costs `cost` nats.
class Description {
 public:
  Description(std::shared_ptr<const Lagged> noise, Times rows, Series series, double trials,
              double cost);

  /// Returns that of the same series, as other noise.
  Description beside(std::shared_ptr<const Lagged> noise) const {
    return {std::move(noise), rows_, values, trials_, cost_};
  }

  /// The nats with no family.
  double length() const;

  /// With a Gaussian prior of the best width on the family's numbers (Hansen and Yu 2001).
  ///
  /// That width is measured against the noise that the family leaves. Otherwise any slow series
  /// would pass for a trend. A saving of at most `least` is only a bound.
  double saving(const Family& family, double least) const;

  /// Returns the innovations, with 0 at the rows that have no past.
  Series whitened() const;

  const Series values;

 private:
  Series filled(const Series& series) const;
  double tamed_variance(const Series& innovations) const;

  std::shared_ptr<const Lagged> noise_;
  Times rows_;
  double trials_, cost_;
  // With no family: the innovations, the order, the largest square that counts, and the variances.
  Series innovations_;
  std::size_t order_;
  double most_, of_innovations_, tamed_, of_values_;
};

}  // namespace causent::detail
