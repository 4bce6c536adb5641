#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "causent/ksg.hpp"

namespace causent::detail {

/// KSG's local value, from a row's counts of other rows.
struct Formula {
  /// The closed radius to count within, given the k-th distance, where the blocks share one.
  /// Algorithm 1's counts are strict, which is to count up to the next lower double.
  double closed(double kth) const {
    std::uint64_t bits;
    std::memcpy(&bits, &kth, sizeof bits);
    bits -= algorithm == KsgAlgorithm::kOne && kth > 0;
    std::memcpy(&kth, &bits, sizeof bits);
    return kth;
  }

  /// NaN where ties leave no value. Algorithm 2 bears a radius of 0 that holds just k neighbours.
  double operator()(double kth, std::int64_t n_z, std::int64_t n_xz, std::int64_t n_yz) const {
    const bool two = algorithm == KsgAlgorithm::kTwo;
    if (kth == 0 && !(two && static_cast<std::size_t>(std::min(n_xz, n_yz)) == k)) return NAN;
    const double inverse_k = algorithm == KsgAlgorithm::kOne ? 0 : 1 / static_cast<double>(k);
    if (!two) return psi[k] + (psi[n_z + 1] - psi[n_xz + 1] - psi[n_yz + 1] - inverse_k);
    if (!conditional) return psi[k] + (psi[n_z + 1] - psi[n_xz] - psi[n_yz] - inverse_k);
    return psi[k] + (psi[n_z] - psi[n_xz] + 1 / static_cast<double>(n_xz) - psi[n_yz] +
                     1 / static_cast<double>(n_yz) - 2 * inverse_k);
  }

  KsgAlgorithm algorithm;
  std::size_t k;
  bool conditional;
  const double* psi;  ///< the digamma function at whole numbers
};

}  // namespace causent::detail
