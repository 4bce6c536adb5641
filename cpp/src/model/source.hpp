// The recorded series, and their values at the rows of one fit.
#pragma once

#include <mutex>

#include "line.hpp"
#include "model/rounded.hpp"
#include "model/table.hpp"

namespace causent::detail {

/// Sorts a series.
Line line_of(const Series& series);

/// What a survey looks at of a series: its innovations, its features, and last its state. Each has
/// a mean square of 1, or is absent. A feature is less those before it.
struct Digest {
  static constexpr std::size_t kInnovation = 0, kLine = 1;

  bool has(std::size_t row) const { return static_cast<bool>(rows[row].values); }

  std::vector<Rounded> rows;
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
  Rows(Times rows, const Times& reach);

  std::size_t size() const { return times.size(); }

  /// Returns a series `lag` before these rows: a view, if they are unbroken. Past its ends it keeps
  /// their values.
  template <class T>
  Shared<T> at(const Shared<T>& series, std::int64_t lag) const {
    const std::int64_t end = length;
    const auto inside = [&](const Run& run) {
      return run.time >= lag && run.time - lag + run.size <= end;
    };
    if (runs.size() == 1 && inside(runs[0])) return series.part(runs[0].time - lag, size());
    const Shared<T> out(size());
    for (const Run& run : runs) {
      T* const to = out.room() + run.place;
      const std::int64_t first = run.time - lag;
      // Those of its rows that lie before the series, and those before its end.
      const std::int64_t early = std::clamp<std::int64_t>(-first, 0, run.size);
      const std::int64_t held = std::clamp(end - first, early, run.size);
      std::fill(to, to + early, series[0]);
      if (held > early) std::copy_n(series.begin() + (first + early), held - early, to + early);
      std::fill(to + held, to + run.size, series[length - 1]);
    }
    return out;
  }

  /// The same for the first series of a table.
  Sheet at(const Sheet& table, std::int64_t lag, std::size_t most = SIZE_MAX) const {
    Sheet out = slice(table, 0, most);
    for (Series& series : out) series = at(series, lag);
    return out;
  }

  /// Rows side by side that share their past, from a place among them, a time and a depth on.
  struct Run {
    std::int64_t place, time, depth, size;

    /// The number of its first rows whose past does not reach a lag.
    std::int64_t short_of(std::int64_t lag) const { return std::clamp(lag - depth, {}, size); }
  };

  std::vector<Run> runs;
  Times times;
  std::int64_t shallowest;
  std::size_t length;  ///< of the timeline
};

}  // namespace causent::detail
