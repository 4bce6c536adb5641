#include "model/autoregression.hpp"

#include <cmath>
#include <numeric>

#include "model/tuning.hpp"

namespace causent::detail {
namespace {

Filter best_filter(Table<const double> covariance, double rows, double cost) {
  const std::size_t size = covariance.rows, most = size - 1;
  const Grid factor(size, size);  // Cholesky's
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      double left = covariance[i][j];
      for (std::size_t k = 0; k < j; ++k) left -= factor[i][k] * factor[j][k];
      factor[i][j] = j < i ? left / factor[j][j] : std::sqrt(std::max(left, 0.0) + tuning.rounding);
    }
  }
  std::size_t best = 0;
  double variance = 0, shortest = HUGE_VAL, least = 0;
  for (std::size_t order = size; order-- > 0;) {
    variance += factor[most][order] * factor[most][order];
    const double nats = rows / 2 * std::log(variance) + cost * static_cast<double>(order);
    if (nats <= shortest) shortest = nats, best = order, least = variance;
  }
  std::vector<double> taps(size);
  taps[most] = 1;
  for (std::size_t j = best; j-- > 0;) {
    for (std::size_t i = j + 1; i < size; ++i) taps[j] -= factor[i][j] * taps[i];
    taps[j] /= factor[j][j];
  }
  std::vector<double> ones(best, 1);  // and then, the factor's inverse times those
  double spread = 0;
  for (std::size_t i = 0; i < best; ++i) {
    for (std::size_t k = 0; k < i; ++k) ones[i] -= factor[i][k] * ones[k];
    spread += squared(ones[i] /= factor[i][i]);
  }
  return {best, std::move(taps), least, std::sqrt(least * spread / std::max(rows, 1.0)),
          covariance[most][most]};
}

}  // namespace

Lagged::Lagged(const Shared<bool>& present, const Times& trial, std::size_t most, bool held)
    : length_(present.size()) {
  constexpr std::size_t kShortest = 32;  // of a run; fewer rows are quicker to copy
  std::vector<Run> unbroken;             // the present rows, with their trial's start for a place
  std::size_t count = 0;
  for (std::size_t first = 0, end, start = 0; first < length_; first = end) {
    if (trial[first] != trial[start]) start = first;
    end = first + 1;
    if (!present[first]) continue;
    while (end < length_ && present[end] && trial[end] == trial[first]) ++end;
    unbroken.push_back({start, first, end - first}), count += end - first;
  }
  // The number of a run's first rows that lack so many lags.
  const auto lacking = [&](const Run& run, std::size_t lags) {
    const std::size_t needed =
        std::max(lags - std::min(lags, run.row), std::min<std::size_t>(lags, 1));
    return std::min(held ? needed : lags, run.length);
  };
  const auto affordable = [&](std::size_t lags) {
    std::size_t kept = count;
    for (const Run& run : unbroken) kept -= lacking(run, lags);
    return kept >= tuning.kept_rows * count * (held || lags <= 2 ? 0.5 : 1);
  };
  most = std::min(most, count / tuning.rows_a_column);
  for (size_ = 1; size_ <= most && affordable(size_);) ++size_;

  rows_ = 0;
  for (const Run& run : unbroken) {
    const std::size_t end = run.row + run.length;
    const std::size_t whole = run.length >= size_ - 1 + kShortest ? run.row + size_ - 1 : end;
    for (std::size_t row = run.row + lacking(run, size_ - 1); row < whole; ++row) {
      for (std::size_t lag = 1, nearest = row; lag < size_; ++lag) {
        if (row >= run.place + lag && present[row - lag]) nearest = row - lag;
        taken_.push_back(nearest);
      }
      taken_.push_back(row), places_.push_back(rows_++);
    }
    if (whole < end) runs_.push_back({rows_, whole, end - whole}), rows_ += end - whole;
  }
}

Times Lagged::times() const {
  const Times all(rows_);
  for (const Run& run : runs_)
    std::iota(all.room() + run.place, all.room() + run.place + run.length, run.row);
  for (std::size_t i = 0; i < places_.size(); ++i)
    all.room()[places_[i]] = taken_[(i + 1) * size_ - 1];
  return all;
}

Starts<const float> Lagged::lags_of(const float* values, const Run& run) const {
  Starts<const float> lags(size_);
  for (std::size_t i = 0; i < size_; ++i) lags[i] = values + run.row - (i + 1) % size_;
  return lags;
}

template <class Use>
void Lagged::gather(const float* values, Use use) const {
  constexpr std::size_t kChunk = 248;
  Owned<float> chunk(size_, std::min(kChunk, places_.size()));
  for (std::size_t first = 0; first < places_.size(); first += kChunk) {
    chunk.cols = std::min(kChunk, places_.size() - first);
    for (std::size_t i = 0; i < size_; ++i) {
      const std::uint32_t* const taken = &taken_[first * size_ + i];
      for (std::size_t t = 0; t < chunk.cols; ++t) chunk[i][t] = values[taken[t * size_]];
    }
    use(chunk, &places_[first]);
  }
}

void Lagged::table(const float* values, Table<double> out) const {
  for (const Run& run : runs_) {
    const auto lags = lags_of(values, run);
    for (std::size_t i = 0; i < size_; ++i) std::copy_n(lags[i], run.length, out[i] + run.place);
  }
  gather(values, [&](Table<const float> chunk, const std::uint32_t* places) {
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t t = 0; t < chunk.cols; ++t) out[i][places[t]] = chunk[i][t];
    }
  });
}

Grid Lagged::covariances(const float* values, Precision precision) const {
  std::vector<double> sums(size_ * size_), means(size_);
  const auto place = [&](std::size_t lag) { return (lag ? lag : size_) - 1; };
  const auto sum_of = [=](const float* terms, std::size_t count) {
    return precision == kSingle ? sum(same, Series(terms, count))
                                : mean(Series(terms, count)) * count;
  };
  for (const Run& run : runs_) {
    // One step further back, a sum gains a term at its start and loses one at its end.
    const float *begin = values + run.row, *end = begin + run.length;
    std::vector<double> own(size_);
    kernels().tables.add_products[precision](
        {{begin}, lags_of(values, run), run.length, false, own.data()});
    double sum = sum_of(begin, run.length);
    for (std::size_t lag = 0; lag < size_; ++lag) {
      if (lag > 0) sum += double{*--begin} - *--end;
      means[place(lag)] += sum;
      for (std::size_t gap = 0; lag + gap < size_; ++gap) {
        if (lag > 0)
          own[place(gap)] += double{*begin} * *(begin - gap) - double{*end} * *(end - gap);
        const std::size_t i = place(lag), j = place(lag + gap);
        sums[std::max(i, j) * size_ + std::min(i, j)] += own[place(gap)];
      }
    }
  }
  gather(values, [&](Table<const float> chunk, const std::uint32_t*) {
    const auto lags = chunk.starts();
    kernels().tables.add_products[precision]({lags, lags, chunk.cols, true, sums.data()});
    for (std::size_t i = 0; i < size_; ++i) means[i] += sum_of(lags[i], chunk.cols);
  });
  Grid out(size_, size_);
  const auto count = static_cast<double>(std::max<std::size_t>(rows_, 1));
  for (std::size_t i = 0; i < size_; ++i) {
    means[i] /= count;
    for (std::size_t j = 0; j <= i; ++j)
      out[i][j] = out[j][i] = sums[i * size_ + j] / count - means[i] * means[j];
  }
  return out;
}

Filter Lagged::best(const float* values, double cost) const {
  Filter found = best_filter(covariances(values, kSingle), rows_, cost);
  // Single precision serves, unless the past leaves little of the series.
  if (found.variance > kPlenty * found.whole) return found;
  return best_filter(covariances(values, kDouble), rows_, cost);
}

Series Lagged::filter(const float* values, const double* taps) const {
  Series all(rows_);
  float* const out = all.room();
  std::vector<double> slopes;
  std::copy_if(taps, taps + size_, std::back_inserter(slopes), [](double tap) { return tap != 0; });
  const auto blend = [&](Starts<const float> lags, std::size_t length, float* to) {
    std::size_t used = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      if (taps[i] != 0) lags[used++] = lags[i];
    }
    lags.resize(used);
    kernels().tables.blend[kSingle]({{}, lags, slopes.data(), length, {to}});
  };
  for (const Run& run : runs_) blend(lags_of(values, run), run.length, out + run.place);
  gather(values, [&](Table<const float> chunk, const std::uint32_t* places) {
    const Series filtered(chunk.cols);
    blend(chunk.starts(), chunk.cols, filtered.room());
    for (std::size_t t = 0; t < chunk.cols; ++t) out[places[t]] = filtered[t];
  });
  return centred(std::move(all));
}

Series Lagged::on_timeline(const Series& series) const {
  const Series full = constant(length_, 0);
  for (const Run& run : runs_)
    std::copy_n(series.begin() + run.place, run.length, full.room() + run.row);
  for (std::size_t i = 0; i < places_.size(); ++i)
    full.room()[taken_[(i + 1) * size_ - 1]] = series[places_[i]];
  return full;
}

std::vector<double> damped(const Filter& filter, double most) {
  const auto times_powers = [&](double factor) {
    std::vector<double> slopes(filter.order);
    double power = 1;
    for (std::size_t i = 0; i < filter.order; ++i) slopes[i] = -filter.taps[i] * (power *= factor);
    return slopes;
  };
  // Schur and Cohn's test: every reflection coefficient lies within 1.
  const auto fades = [&](double factor) {
    for (std::vector<double> slopes = times_powers(factor / most); !slopes.empty();) {
      const double last = slopes.back();
      if (!(std::abs(last) < 1)) return false;
      slopes.pop_back();
      const std::vector<double> mirrored(slopes.rbegin(), slopes.rend());
      for (std::size_t i = 0; i < slopes.size(); ++i)
        slopes[i] = (slopes[i] + last * mirrored[i]) / (1 - last * last);
    }
    return true;
  };
  double factor = fades(1) ? 1 : 0;
  for (double step = 0.5; factor < 1 && step > 1e-14; step /= 2)
    factor += step * fades(factor + step);
  return times_powers(factor);
}

Sheet recurse(Sheet input, Table<const double> slopes) {
  constexpr std::size_t kTogether = 4;  // series, since each row waits for the one before it
  const Sheet out = spares(input);
  for (std::size_t first = 0; first < input.size(); first += kTogether) {
    const float* in[kTogether];
    const double* slope[kTogether];
    float* to[kTogether];
    double last[kTogether] = {};
    for (std::size_t i = 0; i < kTogether; ++i) {
      const std::size_t series = std::min(first + i, input.size() - 1);
      in[i] = input[series].begin(), slope[i] = slopes[series % slopes.rows],
      to[i] = out[series].room();
    }
    for (std::size_t t = 0, size = input[0].size(); t < size; ++t) {
      double sums[kTogether];
      for (std::size_t i = 0; i < kTogether; ++i) sums[i] = in[i][t];
      for (std::size_t lag = std::min(t, slopes.cols); lag > 1; --lag) {
        for (std::size_t i = 0; i < kTogether; ++i) sums[i] += slope[i][lag - 1] * to[i][t - lag];
      }
      for (std::size_t i = 0; i < kTogether; ++i) last[i] = sums[i] + slope[i][0] * last[i];
      for (std::size_t i = 0; i < kTogether; ++i) to[i][t] = last[i];
    }
  }
  return out;
}

}  // namespace causent::detail
