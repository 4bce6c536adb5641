// The inner loops of the default test's model. Their rounding depends on the instruction set.
#pragma once

#include <cstddef>
#include <vector>

namespace causent::detail {

/// Where each of some series begins.
template <class T>
using Starts = std::vector<T*>;

/// out[i][j] += a[i] . b[j]; with `lower`, a and b are the same, and only j <= i is sure to be.
template <class T>
struct ProductJob {
  const Starts<const T>&a, &b;
  std::size_t length;
  bool lower;
  double* out;
};

/// out[i] = base[i] + the sum of slopes[i][j] basis[j]. `base` may be empty, or `out` itself.
/// So may `basis` be `out`, if the slopes are a lower triangle.
struct BlendJob {
  const Starts<const double>&base, &basis;
  const double* slopes;
  std::size_t length;
  const Starts<double>& out;
};

/// For an axis q and a response r with weights s: the sums of q r, q^2 s, q^3 r and q^4.
struct ScoreSums {
  double sum, sandwich, cubes, fourth;
};

struct TableKernels {
  std::size_t vector_bytes;
  void (*add_products)(const ProductJob<double>&);
  void (*add_single_products)(const ProductJob<float>&);
  void (*blend)(const BlendJob&);
  ScoreSums (*score_sums)(const double* axis, const double* response, const double* weights,
                          std::size_t length);
};

}  // namespace causent::detail
