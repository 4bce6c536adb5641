#include "model/lagged_scores.hpp"

namespace causent::detail {
namespace {

using Whole = std::int16_t;
constexpr std::int64_t kChunk = Rounded::Job::kChunk, kStep = Rounded::Job::kStep;

/// Returns a series at a chunk of times from `begin` on, with 0 where it has no row that reaches
/// `lag`. That is a view, or else it is written to `room`.
const Whole* chunk_of(const Rounded& series, const Rows& rows, std::int64_t begin, std::int64_t lag,
                      Whole* room) {
  const auto before = [=](const Rows::Run& run) { return run.time + run.size <= begin; };
  auto run = std::partition_point(rows.runs.begin(), rows.runs.end(), before);
  Whole* filled = room;
  for (; series.values && run != rows.runs.end() && run->time < begin + kChunk; ++run) {
    const std::int64_t first = std::max(run->time + run->short_of(lag), begin);
    const std::int64_t count = std::min(run->time + run->size, begin + kChunk) - first;
    if (count <= 0) continue;
    const Whole* const own = series.values.begin() + (run->place + first - run->time);
    if (count == kChunk) return own;
    std::fill(filled, room + (first - begin), 0);
    filled = std::copy_n(own, count, room + (first - begin));
  }
  std::fill(filled, room + kChunk, 0);
  return room;
}

std::int64_t energy_of(const Whole* values, std::size_t count) {
  return vectorised([=] {
    std::int64_t all = 0;
    for (std::size_t t = 0; t < count; ++t) all += values[t] * values[t];
    return all;
  });
}

/// Appends the inverse of a series' length, over the rows that reach each lag.
void add_scales(const Rounded& series, const Rows& rows, const std::vector<std::int64_t>& lags,
                std::vector<double>& scales) {
  const std::int64_t all = energy_of(series.values.begin(), series.values.size());
  for (const std::int64_t lag : lags) {
    std::int64_t left = all;
    for (std::size_t i = 0; all > 0 && lag > rows.shallowest && i < rows.runs.size(); ++i)
      left -= energy_of(series.values.begin() + rows.runs[i].place, rows.runs[i].short_of(lag));
    scales.push_back(left > 0 ? 1 / std::sqrt(left) : 0);
  }
}

}  // namespace

// The series are moved, and not the sources, which are many more.
LaggedScores::LaggedScores(const std::vector<const Digest*>& digests, std::size_t first,
                           std::size_t end, const Sheet& series, const Rows& rows,
                           const std::vector<std::int64_t>& lags)
    : first_(first), depth_(end - first), lags_(lags.size()), places_(digests.size() * depth_) {
  Starts<const Whole> sources;
  std::vector<double> units, scales;
  for (std::size_t i = 0; !series.empty() && i < digests.size(); ++i) {
    for (std::size_t row = first; row < end; ++row) {
      if (!digests[i]->has(row)) continue;
      sources.push_back(digests[i]->rows[row].values.begin());
      units.push_back(digests[i]->rows[row].unit);
      places_[i * depth_ + row - first] = sources.size();
    }
  }
  scores_ = Grid(sources.size() + 1, series.size() * lags_);
  const std::vector<Rounded> whole = rounded(series);
  const Shared<Whole> room(scores_.cols * kChunk);
  Starts<const Whole> moved(scores_.cols);
  for (std::int64_t time = 0, length = rows.length; time < length; time += kChunk) {
    for (std::size_t j = 0; j < moved.size(); ++j) {
      const std::int64_t lag = lags[j % lags_];
      moved[j] = chunk_of(whole[j / lags_], rows, time + lag, lag, room.room() + j * kChunk);
    }
    const std::size_t size = round_up(std::min(kChunk, length - time), kStep);
    kernels().tables.add_whole_products({sources, moved, size, false, scores_[1]});
    for (const Whole*& source : sources) source += size;
  }
  for (const Rounded& one : whole) add_scales(one, rows, lags, scales);
  vectorised([&] {
    for (std::size_t i = 0; i < units.size(); ++i) {
      for (std::size_t j = 0; j < scales.size(); ++j) scores_[i + 1][j] *= units[i] * scales[j];
    }
  });
}

}  // namespace causent::detail
