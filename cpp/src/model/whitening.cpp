#include "model/whitening.hpp"

namespace causent::detail {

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

Sheet Whitening::axes(Sheet table) const {
  Sheet series;
  for (const std::size_t i : kept) series.push_back(std::move(table[i]));
  const Sheet out = spares(series);
  blend({}, series, slopes_.data(), out, kSingle);
  return out;
}

std::vector<double> Whitening::coordinates(const double* sums) const {
  std::vector<double> all(kept.size());
  for (std::size_t axis = 0; axis < all.size(); ++axis) {
    const double* const row = &slopes_[axis * kept.size()];
    const std::size_t count = std::min(round_up(axis + 1, 16), all.size());  // whole vectors
    all[axis] = total(count, [=](std::size_t j) { return row[j] * sums[j]; });
  }
  return all;
}

std::vector<double> Whitening::slopes(const std::vector<double>& coordinates) const {
  std::vector<double> all(kept.size());
  for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
    const auto plus = [by = coordinates[axis]](double sum, double one) { return sum + by * one; };
    fill(all.data(), axis + 1, plus, all.data(), &slopes_[axis * kept.size()]);
  }
  return all;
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
  features = whitening.axes(std::move(features));
  return whitening;
}

NestedFits::NestedFits(Sheet basis) : size_(basis.size()) {
  basis.insert(basis.begin(), constant(basis[0].size(), 1));
  whitening_ = Whitening(products(basis, basis, kSingle), kPlenty * basis[0].size(), true);
  precision_ = whitening_.kept.size() == basis.size() ? kSingle : kDouble;
  if (precision_ == kDouble) whitening_ = in_order(basis);
  for (const std::size_t i : whitening_.kept) basis_.push_back(basis[i]);
}

Sheet NestedFits::of(const Series& values, const std::vector<std::size_t>& sizes) const {
  const std::vector<std::size_t>& kept = whitening_.kept;
  const std::vector<double> all = coordinates(values);
  std::vector<double> slopes;
  Sheet fits;
  for (const std::size_t size : sizes) {
    const std::size_t axes = std::upper_bound(kept.begin(), kept.end(), size) - kept.begin();
    append(slopes, whitening_.slopes(slice(all, 0, axes)));
    fits.emplace_back(values.size());
  }
  blend({}, basis_, slopes.data(), fits, precision_);
  return fits;
}

std::vector<double> NestedFits::slopes(const Series& values) const {
  const std::vector<double> kept = whitening_.slopes(coordinates(values));
  std::vector<double> all(size_ + 1);
  for (std::size_t i = 0; i < kept.size(); ++i) all[whitening_.kept[i]] = kept[i];
  return slice(all, 1);
}

}  // namespace causent::detail
