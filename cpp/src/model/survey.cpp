#include "model/survey.hpp"

#include <cmath>

namespace causent::detail {

// The responses are moved, and not the sources, which are many more.
void lagged_scores(Table<const float> sources, Table<const double> responses,
                   const std::int64_t* rows, const std::int64_t* depth,
                   const std::vector<std::int64_t>& lags, double ridge, Table<double> out) {
  constexpr std::size_t kChunk = 2000;  // times
  const std::size_t width = std::min(kChunk, sources.cols);
  std::vector<float> moved(out.cols * width);
  std::vector<double> energies(out.cols, ridge);
  std::fill_n(out.data, out.rows * out.cols, 0.0);
  for (std::size_t first = 0; first < sources.cols; first += kChunk) {
    const std::size_t size = std::min(kChunk, sources.cols - first);
    const Table<float> chunk{moved.data(), out.cols, size};
    std::fill(moved.begin(), moved.end(), 0.0F);
    for (std::size_t l = 0; l < lags.size(); ++l) {
      const std::int64_t lag = lags[l], begin = static_cast<std::int64_t>(first) + lag;
      const auto place = [&](std::int64_t row) -> std::size_t {
        return std::lower_bound(rows, rows + responses.cols, row) - rows;
      };
      const std::size_t last = place(begin + static_cast<std::int64_t>(size));
      for (std::size_t i = place(begin), end; i < last; i = end + (end == i)) {
        for (end = i;
             end < last && depth[end] >= lag && rows[end] - rows[i] == std::int64_t(end - i);)
          ++end;
        for (std::size_t r = 0; r < responses.rows; ++r) {
          const double* const run = responses[r] + i;
          std::copy_n(run, end - i, chunk[r * lags.size() + l] + (rows[i] - begin));
          energies[r * lags.size() + l] += dot(run, run, end - i);
        }
      }
    }
    const Table<const float> part{sources.data + first, sources.rows, size, sources.step};
    kernels().tables.add_single_products({part.starts(), chunk.starts(), size, false, out.data});
  }
  for (double& energy : energies) energy = 1 / std::sqrt(energy);
  for (std::size_t i = 0; i < out.rows; ++i) {
    for (std::size_t j = 0; j < out.cols; ++j) out[i][j] *= energies[j];
  }
}

}  // namespace causent::detail
