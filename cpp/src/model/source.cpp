#include "model/source.hpp"

#include "line.hpp"
#include "model/tuning.hpp"
#include "model/whitening.hpp"

namespace causent::detail {

const std::vector<std::int32_t>& Source::ascending() const {
  std::call_once(sorted_, [&] { ascending_ = Line({values.begin(), values.size()}).rows; });
  return ascending_;
}

const std::vector<Shared<float>>& Source::digest() const {
  std::call_once(digested_, [&] {
    const std::size_t length = values.size();
    const Series present = missing ? map(std::logical_not<>(), missing) : constant(length, 1);
    const double count = sum(same, present);
    const auto single = [&](const Series& series) -> Shared<float> {
      if (energy(series) == 0) return {};
      const double scale = 1 / std::sqrt(energy(series) / count + tuning.rounding / length);
      const Shared<float> out(length);
      fill(out.room(), length, [=](double value) { return value * scale; }, series.begin());
      return out;
    };
    Sheet axes = slice(features, 0, tuning.features);
    for (Series& one : axes)
      one = map([middle = mean(one)](double x, double held) { return x - held * middle; }, one,
                present);
    const std::vector<std::size_t> kept = orthonormalise(axes).kept;
    digest_.resize(kLine + tuning.features + 1);
    digest_[kInnovation] = single(innovations), digest_.back() = single(state);
    for (std::size_t a = 0; a < kept.size(); ++a) digest_[kLine + kept[a]] = single(axes[a]);
  });
  return digest_;
}

}  // namespace causent::detail
