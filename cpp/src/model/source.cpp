#include "model/source.hpp"

#include "model/tuning.hpp"
#include "model/whitening.hpp"

namespace causent::detail {

Line line_of(const Series& series) {
  const std::vector<double> keys(series.begin(), series.end());
  return Line({keys.data(), keys.size()});
}

Rows::Rows(Times rows, const Times& reach)
    : times(std::move(rows)), shallowest(INT64_MAX), length(reach.size()) {
  const std::int64_t count = size();
  for (std::int64_t first = 0, end; first < count; first = end) {
    const std::int64_t time = times[first], depth = reach[time];
    // A gap in the rows stays, and so does a loss of depth, so the run's end can be bisected for.
    const auto inside = [&](const std::int64_t& later) {
      const std::int64_t steps = &later - times.begin() - first;
      return later == time + steps && reach[later] - steps == depth;
    };
    end = std::partition_point(times.begin() + first + 1, times.end(), inside) - times.begin();
    runs.push_back({first, time, std::clamp(depth, {}, time), end - first});
    shallowest = std::min(shallowest, runs.back().depth);
  }
}

const std::vector<std::int32_t>& Source::ascending() const {
  std::call_once(sorted_, [&] { ascending_ = line_of(values).rows; });
  return ascending_;
}

const Digest& Source::digest() const {
  std::call_once(digested_, [&] {
    Sheet own = slice(features, 0, tuning.features), table(Digest::kLine + tuning.features + 1);
    const std::vector<std::size_t> kept = orthonormalise(own).kept;
    for (std::size_t a = 0; a < kept.size(); ++a) table[Digest::kLine + kept[a]] = own[a];
    table.front() = innovations, table.back() = state;
    digest_.rows = rounded(table);
    const double present = values.size() - std::count(missing.begin(), missing.end(), true);
    for (std::size_t row = 0; row < table.size(); ++row)
      digest_.rows[row].unit *= std::sqrt(present / (energy(table[row]) + tuning.rounding));
  });
  return digest_;
}

}  // namespace causent::detail
