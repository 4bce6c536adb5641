// The recorded series, and their values at the rows of one fit.
#pragma once

#include <mutex>

#include "line.hpp"
#include "model/table.hpp"

namespace causent::detail {

/// Sorts a series.
Line line_of(const Series& series);

/// What a survey looks at of a series: its innovations, its features, and last its state.
struct Digest {
  static constexpr std::size_t kInnovation = 0, kLine = 1;

  bool has(std::size_t row) const { return blends[row][row] != 0; }

  Sheet rows;  ///< some of which may be absent
  /// A lower triangle. It gives each row a mean square of 1, and takes from a feature those before
  /// it.
  Grid blends{0, 0};
};

/// The tables of a series, for each row of the timeline. `_model/series.py` says what they are.
struct Source {
  Series values, anomaly, innovations;
  Sheet curves, features, shapes;
  Series state;          ///< or none
  Shared<bool> missing;  ///< or none
  bool labels, discrete, timed;

  /// Its rows, in the order of their values.
  const std::vector<std::int32_t>& ascending() const;

  const Digest& digest() const;

 private:
  mutable std::once_flag sorted_, digested_;
  mutable std::vector<std::int32_t> ascending_;
  mutable Digest digest_;
};
using Sources = std::vector<std::shared_ptr<const Source>>;

/// A source, `lag` rows before the present.
struct Term {
  std::shared_ptr<const Source> source;
  std::int64_t lag;

  const Source* operator->() const { return source.get(); }
};
using Terms = std::vector<Term>;

/// Some rows of the timeline, in ascending order.
class Rows {
 public:
  /// `reach` says for all of the timeline how far back a lag may go.
  Rows(Times rows, const Times& reach) : times(std::move(rows)), length(reach.size()) {
    depth = at(reach, 0);
    shallowest = *std::min_element(depth.begin(), depth.end());
  }

  std::size_t size() const { return times.size(); }

  /// Returns a series `lag` before these rows: a view, if they are unbroken.
  template <class T>
  Shared<T> at(const Shared<T>& series, std::int64_t lag) const {
    const std::int64_t first = times[0] - lag, last = times[size() - 1] - lag, end = length;
    if (last - first + 1 == std::int64_t(size()) && first >= 0 && last < end)
      return series.part(first, size());
    const Shared<T> out(size());
    const auto earlier = [=, all = series.begin()](std::int64_t time) {
      return all[std::clamp<std::int64_t>(time - lag, 0, end - 1)];
    };
    std::transform(times.begin(), times.end(), out.room(), earlier);
    return out;
  }

  /// The same for the first series of a table.
  Sheet at(const Sheet& table, std::int64_t lag, std::size_t most = SIZE_MAX) const {
    Sheet out = slice(table, 0, most);
    for (Series& series : out) series = at(series, lag);
    return out;
  }

  Times times, depth;
  std::int64_t shallowest;
  std::size_t length;  ///< of the timeline
};

}  // namespace causent::detail
