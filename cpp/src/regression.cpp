#include "regression.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace causent::detail {
namespace {

constexpr std::size_t kChunk = 256;  // rows whose lags stay in the first cache

/// Adds term(0), term(1), ... in several sums side by side, which a compiler may not do unasked.
template <class Term>
double total(std::size_t size, Term term) {
  constexpr std::size_t kSums = 8;
  double sums[kSums] = {}, sum = 0;
  std::size_t t = 0;
  for (; t + kSums <= size; t += kSums) {
    for (std::size_t k = 0; k < kSums; ++k) sums[k] += term(t + k);
  }
  for (; t < size; ++t) sum += term(t);
  for (const double part : sums) sum += part;
  return sum;
}

double dot(const double* a, const double* b, std::size_t size) {
  return total(size, [=](std::size_t t) { return a[t] * b[t]; });
}

/// Whether row i is row i - 1 moved back by one, all along, as it is in an unbroken record.
bool moved_by_one(const std::int32_t* before, const std::int32_t* row, std::size_t size) {
  return row[0] == before[0] - 1 && std::equal(row + 1, row + size, before);
}

}  // namespace

void whiten(Table<const double> gram, double least, bool in_order, Table<double> out) {
  const std::size_t size = gram.rows;
  // Row j of `loadings` has series j's coordinates on the axes so far: Cholesky's factor.
  std::vector<double> loadings(size * size), left(size);
  std::vector<std::size_t> axes;
  for (std::size_t j = 0; j < size; ++j) left[j] = gram[j][j];
  for (std::size_t step = 0; step < size; ++step) {
    const auto largest = std::max_element(left.begin(), left.end()) - left.begin();
    const std::size_t i = in_order ? step : static_cast<std::size_t>(largest);
    if (!(left[i] > least)) continue;
    const double scale = 1 / std::sqrt(left[i]), *own = &loadings[i * size];
    double* const row = out[step];
    row[i] = 1;
    for (std::size_t a = 0; a < axes.size(); ++a) {
      for (std::size_t j = 0; j < size; ++j) row[j] -= own[a] * out[axes[a]][j];
    }
    for (std::size_t j = 0; j < size; ++j) {
      row[j] *= scale;
      if (j == i || left[j] == 0) continue;
      const double loading = (gram[j][i] - dot(&loadings[j * size], own, axes.size())) * scale;
      loadings[j * size + axes.size()] = loading;
      left[j] -= loading * loading;
    }
    left[i] = 0;
    axes.push_back(step);
  }
}

void recurse(const double* input, std::size_t size, View<double> slopes, double* out) {
  for (std::size_t t = 0; t < size; ++t) {
    double sum = input[t];
    for (std::size_t k = std::min(t, slopes.rows()); k > 0; --k) sum += slopes(k - 1) * out[t - k];
    out[t] = sum;
  }
}

void lag_moments(const double* values, Table<const std::int32_t> taken, Table<double> covariance,
                 double* means) {
  const std::size_t lags = taken.rows;
  std::vector<double> chunk(lags * kChunk), sums(lags * lags);
  std::fill_n(means, lags, 0.0);
  std::fill_n(covariance.data, lags * lags, 0.0);
  for (std::size_t first = 0; first < taken.cols; first += kChunk) {
    const std::size_t size = std::min(kChunk, taken.cols - first);
    std::size_t chained = 1;  // so many rows are each the one before, moved by one
    for (std::size_t i = 0; i < lags; ++i) {
      double* const own = &chunk[i * kChunk];
      const std::int32_t* const rows = taken[i] + first;
      if (i > 0 && chained == i && moved_by_one(rows - taken.cols, rows, size)) {
        ++chained;
        own[0] = values[rows[0]];
        std::copy_n(own - kChunk, size - 1, own + 1);
      } else {
        for (std::size_t t = 0; t < size; ++t) own[t] = values[rows[t]];
      }
      means[i] += total(size, [=](std::size_t t) { return own[t]; });
      for (std::size_t j = 0; j <= i; ++j) {
        const double* const other = &chunk[j * kChunk];
        // Between two such rows the sum is that of the two before, but for its ends.
        sums[i * lags + j] = j > 0 && i < chained
                                 ? sums[(i - 1) * lags + j - 1] + own[0] * other[0] -
                                       (own - kChunk)[size - 1] * (other - kChunk)[size - 1]
                                 : dot(own, other, size);
        covariance[i][j] += sums[i * lags + j];
      }
    }
  }
  const auto count = static_cast<double>(std::max<std::size_t>(taken.cols, 1));
  for (std::size_t i = 0; i < lags; ++i) {
    means[i] /= count;
    for (std::size_t j = 0; j <= i; ++j) {
      covariance[j][i] = covariance[i][j] = covariance[i][j] / count - means[i] * means[j];
    }
  }
}

void lag_filter(const double* values, Table<const std::int32_t> taken, const double* taps,
                double* out) {
  std::fill_n(out, taken.cols, 0.0);
  for (std::size_t i = 0; i < taken.rows; ++i) {
    const std::int32_t* const rows = taken[i];
    const double tap = taps[i];
    for (std::size_t t = 0; tap != 0 && t < taken.cols; ++t) out[t] += tap * values[rows[t]];
  }
  const double sum = total(taken.cols, [=](std::size_t t) { return out[t]; });
  for (std::size_t t = 0; t < taken.cols; ++t) out[t] -= sum / static_cast<double>(taken.cols);
}

void score_moments(const double* axis, Table<const double> responses, Table<const double> weights,
                   double* out) {
  std::fill_n(out, 3 * responses.rows + 1, 0.0);
  double squares[kChunk], cubes[kChunk];
  for (std::size_t first = 0; first < responses.cols; first += kChunk) {
    const std::size_t size = std::min(kChunk, responses.cols - first);
    const double* const q = axis + first;
    for (std::size_t t = 0; t < size; ++t) cubes[t] = (squares[t] = q[t] * q[t]) * q[t];
    for (std::size_t r = 0; r < responses.rows; ++r) {
      out[3 * r] += dot(q, responses[r] + first, size);
      out[3 * r + 1] += dot(squares, weights[r] + first, size);
      out[3 * r + 2] += dot(cubes, responses[r] + first, size);
    }
    out[3 * responses.rows] += dot(squares, squares, size);
  }
}

}  // namespace causent::detail
