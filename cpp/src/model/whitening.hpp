// Gram and Schmidt's axes, by Cholesky's factor.
#pragma once

#include "model/table.hpp"

namespace causent::detail {

/// The blends of some series that are orthonormal. A series that keeps no more than `least` of
/// energy gets none. With `in_order`, axis i is a series less those before it; otherwise the
/// largest comes next, which is steadier.
class Whitening {
 public:
  Whitening() = default;
  Whitening(Table<const double> gram, double least, bool in_order);

  /// Returns the axes of the series whose Gram matrix it has.
  Sheet axes(Sheet table) const;

  /// That of an axis on the kept series j.
  double slope(std::size_t axis, std::size_t j) const { return slopes_[axis * kept.size() + j]; }

  /// Returns a series' coordinates on the axes, from its products with the kept series.
  std::vector<double> coordinates(const double* sums) const;

  /// Returns the kept series' slopes in the blend that has these coordinates on the first axes.
  std::vector<double> slopes(const std::vector<double>& coordinates) const;

  /// Returns the variance of each slope in least squares on all, for noise of variance 1.
  std::vector<double> variances() const;

  std::vector<std::size_t> kept;  ///< the series behind each axis
  std::vector<double> energies;   ///< of what the earlier axes leave of those

 private:
  std::vector<double> slopes_;  ///< a lower triangle
};

/// That of some features, in order. One that keeps next to nothing of a unit variance is among the
/// conditions, and is dropped.
Whitening in_order(const Sheet& features);

/// Returns the same, and replaces the features by its axes.
Whitening orthonormalise(Sheet& features);

/// Least-squares fits on a constant and the first so many series of a basis.
class NestedFits {
 public:
  explicit NestedFits(Sheet basis);

  Sheet of(const Series& values, const std::vector<std::size_t>& sizes) const;
  /// Returns each series' slope in the fit on all.
  std::vector<double> slopes(const Series& values) const;

 private:
  std::vector<double> coordinates(const Series& values) const {
    return whitening_.coordinates(products({values}, basis_, precision_).data);
  }

  std::size_t size_;
  Sheet basis_;
  Whitening whitening_;
  Precision precision_;
};

}  // namespace causent::detail
