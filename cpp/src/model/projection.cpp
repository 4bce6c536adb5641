#include "model/projection.hpp"

#include <cmath>

namespace causent::detail {

Whitening::Whitening(Table<const double> table, double least, bool in_order) : length_(table.cols) {
  const std::size_t size = table.rows;
  const Starts<const double> all = table.starts();
  const std::vector<double> gram = products(all, all, length_);
  // Row j of `loadings` has series j's coordinates on the axes so far: Cholesky's factor.
  std::vector<double> loadings(size * size), left(size);
  for (std::size_t j = 0; j < size; ++j) left[j] = gram[j * size + j];
  for (std::size_t step = 0; step < size; ++step) {
    const std::size_t axis = kept_.size();
    const std::size_t i =
        in_order ? step : std::max_element(left.begin(), left.end()) - left.begin();
    if (left[i] > least) {
      const double scale = 1 / std::sqrt(left[i]), *own = &loadings[i * size];
      for (std::size_t j = 0; j < size; ++j) {
        if (left[j] == 0) continue;
        const double loading = (gram[i * size + j] - dot(&loadings[j * size], own, axis)) * scale;
        loadings[j * size + axis] = loading;
        left[j] -= loading * loading;
      }
      loadings[i * size + axis] = 1 / scale;
      kept_.push_back(i);
      series_.push_back(all[i]);
    }
    left[i] = 0;
  }
  const std::size_t rank = kept_.size();
  slopes_.resize(rank * rank);
  for (std::size_t axis = 0; axis < rank; ++axis) {  // the factor's inverse
    double* const row = &slopes_[axis * rank];
    const double* const own = &loadings[kept_[axis] * size];
    row[axis] = 1;
    for (std::size_t a = 0; a < axis; ++a) {
      for (std::size_t j = 0; j <= a; ++j) row[j] -= own[a] * slopes_[a * rank + j];
    }
    for (std::size_t j = 0; j <= axis; ++j) row[j] /= own[axis];
  }
}

void Whitening::write(const Starts<double>& axes) const {
  kernels().tables.blend({{}, series_, slopes_.data(), length_, axes});
}

void take_out(Table<const double> axes, Table<const double> table, Table<double> out) {
  constexpr std::size_t kTogether = 24;  // series, which then stay in the cache between the steps
  const Starts<const double> basis = axes.starts();
  for (std::size_t first = 0; first < table.rows; first += kTogether) {
    const std::size_t count = std::min(kTogether, table.rows - first);
    const Starts<const double> series = table.part(first, count).starts();
    std::vector<double> slopes = products(series, basis, table.cols);
    for (double& slope : slopes) slope = -slope;
    kernels().tables.blend(
        {series, basis, slopes.data(), table.cols, out.part(first, count).starts<double>()});
  }
}

std::size_t further_axes(Table<const double> axes, Table<const double> table, double least,
                         Table<double> out) {
  take_out(axes, table, out);
  const Whitening whitening(out, least, false);
  std::vector<std::size_t> kept = whitening.kept();
  Starts<double> places;
  for (const std::size_t i : kept) places.push_back(out[i]);
  whitening.write(places);
  std::sort(kept.begin(), kept.end());
  for (std::size_t i = 0, last = kept.size(), k = 0; i < kept.size(); ++i) {
    if (kept[k] == i) {
      ++k;
    } else {  // the last axis fills the gap
      std::copy_n(out[kept[--last]], out.cols, out[i]);
    }
  }
  return kept.size();
}

template <class Use>
void Levels::for_runs(std::size_t set, Use use) const {
  const std::int32_t* const group = groups[set];
  for (std::size_t first = 0, end; first < groups.cols; first = end) {
    for (end = first + 1; end < groups.cols && group[end] == group[first];) ++end;
    use(group[first], first, end - first);
  }
}

void Levels::add_sums(Table<const double> table, Table<double> out) const {
  for (std::size_t set = 0; set < groups.rows; ++set) {
    for_runs(set, [&](std::int32_t level, std::size_t first, std::size_t size) {
      const double* const weight = weights[set] + first;
      for (std::size_t i = 0; i < table.rows; ++i)
        out[i][level] += size > 1 ? dot(weight, table[i] + first, size) : *weight * table[i][first];
    });
  }
}

void Levels::take_out(Table<const double> slopes, Table<const double> table,
                      Table<double> out) const {
  for (std::size_t i = 0; i < table.rows; ++i) {
    for (std::size_t set = 0; set < groups.rows; ++set) {
      const double *from = set ? out[i] : table[i], *slope = slopes[i], *weight = weights[set];
      const std::int32_t* const group = groups[set];
      double* const to = out[i];
      for (std::size_t t = 0; t < table.cols; ++t) to[t] = from[t] - weight[t] * slope[group[t]];
    }
  }
}

}  // namespace causent::detail
