#include "model/source.hpp"

#include "model/tuning.hpp"
#include "model/whitening.hpp"

namespace causent::detail {

Line line_of(const Series& series) {
  const std::vector<double> keys(series.begin(), series.end());
  return Line({keys.data(), keys.size()});
}

const std::vector<std::int32_t>& Source::ascending() const {
  std::call_once(sorted_, [&] { ascending_ = line_of(values).rows; });
  return ascending_;
}

const Sheet& Source::digest() const {
  std::call_once(digested_, [&] {
    const std::size_t length = values.size();
    const Series present = missing ? map(std::logical_not<>(), missing) : constant(length, 1);
    const double count = sum(same, present);
    const auto unit = [&](Series series) {
      const double all = energy(series);
      return all > 0
                 ? scaled(std::move(series), 1 / std::sqrt(all / count + tuning.rounding / length))
                 : Series();
    };
    Sheet axes = slice(features, 0, tuning.features);
    for (Series& one : axes)
      one = map([middle = mean(one)](double x, double held) { return x - held * middle; }, one,
                present);
    const std::vector<std::size_t> kept = orthonormalise(axes).kept;
    digest_.resize(kLine + tuning.features + 1);
    digest_[kInnovation] = unit(innovations), digest_.back() = unit(state);
    for (std::size_t a = 0; a < kept.size(); ++a)
      digest_[kLine + kept[a]] = unit(std::move(axes[a]));
  });
  return digest_;
}

}  // namespace causent::detail
