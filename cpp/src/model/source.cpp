#include "model/source.hpp"

#include "model/tuning.hpp"
#include "model/whitening.hpp"

namespace causent::detail {

Line line_of(const Series& series) {
  const std::vector<double> keys(series.begin(), series.end());
  return Line({keys.data(), keys.size()});
}

Rows::Rows(Times rows, const Times& reach) : times(std::move(rows)), length(reach.size()) {
  const std::int64_t count = size();
  for (std::int64_t first = 0, end; first < count; first = end) {
    for (end = first + 1; end < count && times[end] == times[end - 1] + 1;) ++end;
    runs.push_back({first, times[first], end - first});
  }
  depth = at(reach, 0);
  shallowest = *std::min_element(depth.begin(), depth.end());
}

const std::vector<std::int32_t>& Source::ascending() const {
  std::call_once(sorted_, [&] { ascending_ = line_of(values).rows; });
  return ascending_;
}

const Digest& Source::digest() const {
  std::call_once(digested_, [&] {
    constexpr std::size_t kLine = Digest::kLine;
    const Sheet own = slice(features, 0, tuning.features);
    auto& [rows, blends] = digest_;
    rows = {innovations};
    append(rows, own);
    rows.resize(kLine + tuning.features);
    rows.push_back(state);
    blends = Grid(rows.size(), rows.size());
    const double present = values.size() - std::count(missing.begin(), missing.end(), true);
    for (const std::size_t row : {Digest::kInnovation, rows.size() - 1}) {
      if (const double all = energy(rows[row]); all > 0)
        blends[row][row] = std::sqrt(present / (all + tuning.rounding));
    }
    const Whitening whitening = in_order(own);
    for (std::size_t a = 0; a < whitening.kept.size(); ++a) {
      for (std::size_t j = 0; j <= a; ++j)
        blends[kLine + whitening.kept[a]][kLine + whitening.kept[j]] =
            std::sqrt(present) * whitening.slope(a, j);
    }
  });
  return digest_;
}

}  // namespace causent::detail
