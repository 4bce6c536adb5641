#include "model/rounded.hpp"

namespace causent::detail {

std::vector<Rounded> rounded(const Sheet& table) {
  // That of the longest chunk. Any rows that are summed at once lie in two, so by Cauchy and
  // Schwarz their products sum to less than 2^31.
  constexpr float kLength = 32000;
  constexpr std::size_t kChunk = Rounded::Job::kChunk, kStep = Rounded::Job::kStep;
  const auto padded = [](const Series& series) {
    return series ? (series.size() / (2 * kStep) + 2) * 2 * kStep : 0;
  };
  std::size_t size = 0;
  for (const Series& series : table) size += padded(series);
  const Shared<std::int16_t> block(size);
  std::vector<Rounded> all;
  std::size_t place = 0;
  for (const Series& series : table) {
    Rounded& one = all.emplace_back();
    double most = 0;
    for (std::size_t first = 0; first < series.size(); first += kChunk)
      most =
          std::max(most, sum(squared, series.part(first, std::min(kChunk, series.size() - first))));
    if (!(most > 0)) continue;
    one = {block.part(place, padded(series)), std::sqrt(most) / kLength};
    place += padded(series);
    const auto whole = [by = static_cast<float>(1 / one.unit)](float value) {
      const float units = std::min(float{kLength}, std::abs(value * by));
      return static_cast<std::int32_t>(std::copysign(units + 0.5F, value));
    };
    fill(one.values.room(), series.size(), whole, series.begin());
    std::fill(one.values.room() + series.size(), one.values.room() + one.values.size(), 0);
  }
  return all;
}

}  // namespace causent::detail
