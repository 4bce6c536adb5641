// Series of numbers that copies share, and arithmetic on them row by row.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include "kernels/kernels.hpp"
#include "model/recycled.hpp"

namespace causent::detail {

/// Numbers that nobody changes once they are shared. With none, it is false.
template <class T>
class Shared {
 public:
  Shared() = default;
  /// Room for numbers, which are not initialised.
  explicit Shared(std::size_t size)
      : size_(size), owner_(recycled_room(size * sizeof(T))), mine_(true) {
    data_ = static_cast<const T*>(owner_.get());
  }
  /// Another's numbers, which last as long as `owner`.
  Shared(const T* data, std::size_t size, std::shared_ptr<const void> owner = {})
      : data_(data), size_(size), owner_(std::move(owner)) {}

  explicit operator bool() const { return data_ != nullptr; }
  std::size_t size() const { return size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T operator[](std::size_t row) const { return data_[row]; }
  Shared part(std::size_t first, std::size_t count) const { return {data_ + first, count, owner_}; }

  /// Room for a result: its own, if no copy would see the change.
  Shared spare() const { return mine_ && owner_.use_count() == 1 ? *this : Shared(size_); }
  /// For the one who made the room.
  T* room() const { return const_cast<T*>(data_); }

 private:
  const T* data_ = nullptr;
  std::size_t size_ = 0;
  std::shared_ptr<const void> owner_;
  bool mine_ = false;
};

/// Single precision is far finer than any noise that the model heeds, and halves time and memory.
using Series = Shared<float>;
using Times = Shared<std::int64_t>;
/// Some series of one length. A function that takes one by value reuses its room where it can.
using Sheet = std::vector<Series>;

#if defined(__x86_64__)
template <class Loop>
__attribute__((target("avx2"), flatten)) auto with_avx2(Loop loop) {
  return loop();
}
#endif

/// Runs a plain loop, compiled for the widest vectors of this CPU. That changes no result.
template <class Loop>
auto vectorised(Loop loop) {
#if defined(__x86_64__)
  if (kernels().tables.vector_bytes == 32) return with_avx2(loop);
#endif
  return loop();
}

/// Writes f(a[t], b[t], ...) for each of so many rows.
template <class Out, class F, class... In>
void fill(Out* out, std::size_t size, F f, const In*... in) {
  vectorised([=] {
    for (std::size_t t = 0; t < size; ++t) out[t] = static_cast<Out>(f(in[t]...));
  });
}

/// Returns f(a[t], b[t], ...) for each row.
template <class F, class T, class... More>
Series map(F f, const Shared<T>& first, const Shared<More>&... more) {
  const Series out(first.size());
  fill(out.room(), out.size(), f, first.begin(), more.begin()...);
  return out;
}

/// Replaces a series by f(series[t], b[t], ...), in its own room if nobody shares that.
template <class T, class F, class... More>
void update(Shared<T>& series, F f, const Shared<More>&... more) {
  Shared<T> out = series.spare();
  fill(out.room(), out.size(), f, series.begin(), more.begin()...);
  series = std::move(out);
}

/// Adds term(0), term(1), ... in several sums side by side, which a compiler may not do unasked.
template <class Term>
double total(std::size_t size, Term term) {
  return vectorised([=] {
    using Number = decltype(term(0));
    constexpr std::size_t kBlock = 512, kSums = 128 / sizeof(Number);
    double all = 0;
    for (std::size_t t = 0; t < size;) {
      const std::size_t end = std::min(t + kBlock, size);
      Number sums[kSums] = {};
      for (; t + kSums <= end; t += kSums) {
#pragma GCC unroll 1
        for (std::size_t k = 0; k < kSums; ++k) sums[k] += term(t + k);
      }
      for (std::size_t k = 0; k < end - t; ++k) sums[k] += term(t + k);
      t = end;
      for (std::size_t half = kSums / 2; half > 0; half /= 2) {
        for (std::size_t k = 0; k < half; ++k) sums[k] += sums[k + half];
      }
      all += sums[0];
    }
    return all;
  });
}

/// Returns the sum over the rows of f(a[t], b[t], ...).
template <class F, class T, class... More>
double sum(F f, const Shared<T>& first, const Shared<More>&... more) {
  const auto over = [&](const auto*... in) {
    return total(first.size(), [=](std::size_t t) { return f(in[t]...); });
  };
  return over(first.begin(), more.begin()...);
}

inline constexpr auto same = [](auto value) { return value; };
inline constexpr auto squared = [](auto value) { return value * value; };
inline constexpr auto product = [](auto a, auto b) { return a * b; };
inline constexpr auto minus = [](auto a, auto b) { return a - b; };

inline double mean(const Series& series) {
  return sum([](double x) { return x; }, series) / series.size();
}
inline double energy(const Series& series) {
  return sum([](double x) { return x * x; }, series);
}
inline double mean_square(const Series& series) { return energy(series) / series.size(); }
inline double variance(const Series& series) {
  return std::abs(mean_square(series) - squared(mean(series)));
}

template <class T = float>
Shared<T> constant(std::size_t size, double value) {
  const Shared<T> out(size);
  std::fill_n(out.room(), size, static_cast<T>(value));
  return out;
}
inline Series scaled(Series series, double factor) {
  update(series, [by = static_cast<float>(factor)](float value) { return value * by; });
  return series;
}
inline Series centred(Series series) {
  update(series,
         [middle = static_cast<float>(mean(series))](float value) { return value - middle; });
  return series;
}
inline double within(double value, double bound) {
  return std::min(std::max(value, -bound), bound);
}

/// Returns the place of the last largest of some numbers, none of which is negative.
std::size_t last_largest(const float* numbers, std::size_t count);

template <class T>
void append(std::vector<T>& list, std::vector<T> more) {
  std::move(more.begin(), more.end(), std::back_inserter(list));
}

/// Returns the items from `first` up to `end`, as far as there are such.
template <class T>
std::vector<T> slice(const std::vector<T>& list, std::size_t first, std::size_t end = SIZE_MAX) {
  end = std::min(end, list.size());
  return {list.begin() + std::min(first, end), list.begin() + end};
}

}  // namespace causent::detail
