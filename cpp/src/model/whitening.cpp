#include "model/whitening.hpp"

#include <numeric>

namespace causent::detail {
namespace {

Sheet all_centred(Sheet table) {
  for (Series& series : table) series = centred(std::move(series));
  return table;
}

}  // namespace

Whitening::Whitening(Table<const double> gram, double least, bool in_order) {
  const std::size_t size = gram.rows;
  // Row a of `loadings` has each series' coordinate on axis a: Cholesky's factor.
  const Grid loadings(size, size);
  std::vector<double> left(size);
  for (std::size_t j = 0; j < size; ++j) left[j] = gram[j][j];
  vectorised([&] {
    for (std::size_t step = 0; step < size; ++step) {
      const std::size_t i =
          in_order ? step : std::max_element(left.begin(), left.end()) - left.begin();
      if (left[i] > least) {
        double* const own = loadings[kept.size()];
        std::copy_n(gram[i], size, own);
        for (std::size_t a = 0; a < kept.size(); ++a) {
          const double *other = loadings[a], loading = other[i];
          for (std::size_t j = in_order ? i : 0; j < size; ++j) own[j] -= loading * other[j];
        }
        kept.push_back(i);
        energies.push_back(left[i]);
        const double scale = 1 / std::sqrt(left[i]);
        for (std::size_t j = in_order ? i : 0; j < size; ++j) left[j] -= squared(own[j] *= scale);
      }
      left[i] = 0;
    }
    const std::size_t rank = kept.size();
    slopes_.resize(rank * rank);
    for (std::size_t axis = 0; axis < rank; ++axis) {  // the factor's inverse
      double* const row = &slopes_[axis * rank];
      row[axis] = 1;
      for (std::size_t a = 0; a < axis; ++a) {
        const double *other = &slopes_[a * rank], loading = loadings[a][kept[axis]];
        for (std::size_t j = 0; j <= a; ++j) row[j] -= loading * other[j];
      }
      const double scale = 1 / std::sqrt(energies[axis]);
      for (std::size_t j = 0; j <= axis; ++j) row[j] *= scale;
    }
  });
}

Sheet Whitening::axes(Sheet table, Precision precision) const {
  Sheet series;
  for (const std::size_t i : kept) series.push_back(std::move(table[i]));
  const Sheet out = spares(series);
  blend({}, series, slopes_.data(), out, precision);
  return out;
}

void Whitening::solve(const double* sums, std::size_t count, double* slopes) const {
  const std::size_t rank = kept.size();
  std::fill_n(slopes, rank, 0.0);
  for (std::size_t axis = 0; axis < rank && kept[axis] < count; ++axis) {
    const double* const row = &slopes_[axis * rank];
    const double coordinate = std::inner_product(row, row + rank, sums, 0.0);
    for (std::size_t j = 0; j < rank; ++j) slopes[j] += coordinate * row[j];
  }
}

std::vector<double> Whitening::variances() const {
  std::vector<double> all(kept.size());
  for (std::size_t axis = 0; axis < all.size(); ++axis) {
    for (std::size_t j = 0; j <= axis; ++j) all[j] += squared(slopes_[axis * all.size() + j]);
  }
  return all;
}

Whitening in_order(const Sheet& features) {
  constexpr double kExplained = 1e-7;
  const double rows = features.empty() ? 0 : features[0].size();
  return {products(features, features), kExplained * rows, true};
}

Whitening orthonormalise(Sheet& features) {
  const Whitening whitening = in_order(features);
  features = whitening.axes(std::move(features), kSingle);
  return whitening;
}

NestedFits::NestedFits(Sheet basis) : whitening_(in_order(basis = all_centred(std::move(basis)))) {
  for (const std::size_t i : whitening_.kept) basis_.push_back(basis[i]);
}

Sheet NestedFits::of(const Series& values, const std::vector<std::size_t>& sizes) const {
  const Grid sums = products({values}, basis_), slopes(sizes.size(), basis_.size());
  Sheet fits;
  for (const std::size_t size : sizes) {
    whitening_.solve(sums.data, size, slopes[fits.size()]);
    fits.emplace_back(values.size());
  }
  blend({}, basis_, slopes.data, fits, kDouble);
  return fits;
}

}  // namespace causent::detail
