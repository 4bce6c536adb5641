// The inner loops of the default test's model. Their rounding depends on the instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace causent::detail {

/// Where each of some series begins.
template <class T>
using Starts = std::vector<T*>;

/// The arithmetic on series, which are held in single precision. It takes half the time in that,
/// but the Gram matrix of nearly dependent series needs more.
enum Precision { kSingle, kDouble };

/// out[i][j] += a[i] . b[j]; with `lower`, only j <= i is sure to be.
template <class Stored>
struct ProductJob {
  /// So many rows are summed at a time. Whole numbers must keep such a sum within 32 bits, and be
  /// padded to whole steps.
  static constexpr std::size_t kChunk = 1024, kStep = 16;

  const Starts<const Stored>&a, &b;
  std::size_t length;
  bool lower;
  double* out;
};

/// out[i] = base[i] + the sum of slopes[i][j] basis[j]. `base` may be empty, or `out` itself.
/// So may `basis` be `out`, if the slopes are a lower triangle.
struct BlendJob {
  const Starts<const float>&base, &basis;
  const double* slopes;
  std::size_t length;
  const Starts<float>& out;
};

/// For an axis q and a response r with weights s: the sums of q r, q^2 s, q^3 r and q^4.
struct ScoreSums {
  double sum, sandwich, cubes, fourth;
};

struct TableKernels {
  std::size_t vector_bytes;
  void (*add_products[2])(const ProductJob<float>&);  ///< by `Precision`
  void (*add_whole_products)(const ProductJob<std::int16_t>&);
  void (*blend[2])(const BlendJob&);
  ScoreSums (*score_sums)(const float* axis, const float* response, const float* weights,
                          std::size_t length);
};

}  // namespace causent::detail
