#include "model/autoregression.hpp"

#include <cmath>

#include "require.hpp"

namespace causent::detail {

Lagged::Lagged(const std::vector<std::int64_t>& rows, const std::vector<std::int64_t>& starts,
               const std::vector<bool>& present, std::size_t most)
    : size_(most + 1), rows_(rows.size()), length_(present.size()) {
  constexpr std::size_t kShortest = 32;  // of a run; fewer rows are quicker to copy
  require_rows(length_);
  require(most < length_ && starts.size() == rows_, "expected fewer lags, and a start a row");
  std::vector<std::size_t> reach(length_);  // the present rows just before each
  for (std::size_t t = 1; t < length_; ++t) reach[t] = present[t - 1] ? reach[t - 1] + 1 : 0;
  for (std::size_t i = 0; i < rows_; ++i) {
    require(0 <= starts[i] && starts[i] <= rows[i] && static_cast<std::size_t>(rows[i]) < length_,
            "a row lies outside the series");
  }
  const auto whole = [&](std::size_t i) {
    return std::min<std::size_t>(reach[rows[i]], rows[i] - starts[i]) >= most;
  };
  for (std::size_t first = 0, end; first < rows_; first = end) {
    for (end = first + 1; end < rows_ && whole(first) && whole(end);) {
      if (rows[end] != rows[end - 1] + 1) break;
      ++end;
    }
    if (end - first >= kShortest) {
      runs_.push_back({first, static_cast<std::size_t>(rows[first]), end - first});
      continue;
    }
    for (std::size_t i = first; i < end; ++i) {
      std::int64_t nearest = rows[i];
      for (std::size_t lag = 1; lag <= most; ++lag) {
        const std::int64_t row = rows[i] - static_cast<std::int64_t>(lag);
        if (row >= starts[i] && present[row]) nearest = row;
        taken_.push_back(static_cast<std::uint32_t>(nearest));
      }
      taken_.push_back(static_cast<std::uint32_t>(rows[i]));
      places_.push_back(static_cast<std::uint32_t>(i));
    }
  }
}

Starts<const double> Lagged::lags_of(const double* values, const Run& run) const {
  Starts<const double> lags(size_);
  for (std::size_t i = 0; i < size_; ++i) lags[i] = values + run.row - (i + 1) % size_;
  return lags;
}

template <class Use>
void Lagged::gather(const double* values, Use use) const {
  constexpr std::size_t kChunk = 248;
  Scratch chunk(size_, std::min(kChunk, places_.size()));
  for (std::size_t first = 0; first < places_.size(); first += kChunk) {
    chunk.cols = std::min(kChunk, places_.size() - first);
    for (std::size_t i = 0; i < size_; ++i) {
      const std::uint32_t* const taken = &taken_[first * size_ + i];
      for (std::size_t t = 0; t < chunk.cols; ++t) chunk[i][t] = values[taken[t * size_]];
    }
    use(chunk, &places_[first]);
  }
}

void Lagged::table(const double* values, Table<double> out) const {
  for (const Run& run : runs_) {
    const auto lags = lags_of(values, run);
    for (std::size_t i = 0; i < size_; ++i) std::copy_n(lags[i], run.length, out[i] + run.place);
  }
  gather(values, [&](Table<const double> chunk, const std::uint32_t* places) {
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t t = 0; t < chunk.cols; ++t) out[i][places[t]] = chunk[i][t];
    }
  });
}

void Lagged::covariances(const double* values, Table<double> out) const {
  std::vector<double> sums(size_ * size_), means(size_);
  const auto place = [&](std::size_t lag) { return (lag ? lag : size_) - 1; };
  for (const Run& run : runs_) {
    // One step further back, a sum gains a term at its start and loses one at its end.
    const double *begin = values + run.row, *end = begin + run.length;
    std::vector<double> own = products({begin}, lags_of(values, run), run.length);
    double sum = total(run.length, [=](std::size_t t) { return begin[t]; });
    for (std::size_t lag = 0; lag < size_; ++lag) {
      if (lag > 0) sum += *--begin - *--end;
      means[place(lag)] += sum;
      for (std::size_t gap = 0; lag + gap < size_; ++gap) {
        if (lag > 0) own[place(gap)] += *begin * *(begin - gap) - *end * *(end - gap);
        const std::size_t i = place(lag), j = place(lag + gap);
        sums[std::max(i, j) * size_ + std::min(i, j)] += own[place(gap)];
      }
    }
  }
  gather(values, [&](Table<const double> chunk, const std::uint32_t*) {
    const auto lags = chunk.starts();
    kernels().tables.add_products({lags, lags, chunk.cols, true, sums.data()});
    for (std::size_t i = 0; i < size_; ++i)
      means[i] += total(chunk.cols, [lag = lags[i]](std::size_t t) { return lag[t]; });
  });
  const auto count = static_cast<double>(std::max<std::size_t>(rows_, 1));
  for (std::size_t i = 0; i < size_; ++i) {
    means[i] /= count;
    for (std::size_t j = 0; j <= i; ++j)
      out[i][j] = out[j][i] = sums[i * size_ + j] / count - means[i] * means[j];
  }
}

void Lagged::filter(const double* values, const double* taps, double* out) const {
  std::vector<double> slopes;
  std::copy_if(taps, taps + size_, std::back_inserter(slopes), [](double tap) { return tap != 0; });
  const auto blend = [&](Starts<const double> lags, std::size_t length, double* to) {
    std::size_t used = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      if (taps[i] != 0) lags[used++] = lags[i];
    }
    lags.resize(used);
    kernels().tables.blend({{}, lags, slopes.data(), length, {to}});
  };
  for (const Run& run : runs_) blend(lags_of(values, run), run.length, out + run.place);
  gather(values, [&](Table<const double> chunk, const std::uint32_t* places) {
    const Scratch filtered(1, chunk.cols);
    blend(chunk.starts(), chunk.cols, filtered.data);
    for (std::size_t t = 0; t < chunk.cols; ++t) out[places[t]] = filtered.data[t];
  });
  const double mean = total(rows_, [=](std::size_t t) { return out[t]; }) / rows_;
  for (std::size_t t = 0; t < rows_; ++t) out[t] -= mean;
}

std::size_t best_filter(Table<const double> covariance, double rows, double cost, double ridge,
                        double* taps) {
  const std::size_t size = covariance.rows, most = size - 1;
  const Scratch factor(size, size);  // Cholesky's
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      double left = covariance[i][j];
      for (std::size_t k = 0; k < j; ++k) left -= factor[i][k] * factor[j][k];
      factor[i][j] = j < i ? left / factor[j][j] : std::sqrt(std::max(left, 0.0) + ridge);
    }
  }
  std::size_t best = 0;
  double variance = 0, shortest = HUGE_VAL;
  for (std::size_t order = size; order-- > 0;) {
    variance += factor[most][order] * factor[most][order];
    const double nats = rows / 2 * std::log(variance) + cost * static_cast<double>(order);
    if (nats <= shortest) shortest = nats, best = order;
  }
  std::fill_n(taps, size, 0.0);
  taps[most] = 1;
  for (std::size_t j = best; j-- > 0;) {
    for (std::size_t i = j + 1; i < size; ++i) taps[j] -= factor[i][j] * taps[i];
    taps[j] /= factor[j][j];
  }
  return best;
}

void recurse(Table<const double> input, Table<const double> slopes, Table<double> out) {
  constexpr std::size_t kTogether = 4;  // series, since each row waits for the one before it
  for (std::size_t first = 0; first < input.rows; first += kTogether) {
    const double *in[kTogether], *slope[kTogether];
    double* to[kTogether];
    for (std::size_t i = 0; i < kTogether; ++i) {
      const std::size_t series = std::min(first + i, input.rows - 1);
      in[i] = input[series], slope[i] = slopes[series % slopes.rows], to[i] = out[series];
    }
    double last[kTogether] = {};
    for (std::size_t t = 0; t < input.cols; ++t) {
      double sums[kTogether];
      for (std::size_t i = 0; i < kTogether; ++i) sums[i] = in[i][t];
      for (std::size_t lag = std::min(t, slopes.cols); lag > 1; --lag) {
        for (std::size_t i = 0; i < kTogether; ++i) sums[i] += slope[i][lag - 1] * to[i][t - lag];
      }
      for (std::size_t i = 0; i < kTogether; ++i)
        to[i][t] = last[i] = sums[i] + slope[i][0] * last[i];
    }
  }
}

}  // namespace causent::detail
