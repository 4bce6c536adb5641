#include "model/time/families.hpp"
#include "model/tuning.hpp"

namespace causent::detail {

Trends::Trends(const Ticks& ticks) : times_(ticks.times), last_(ticks.span - 1) {
  constexpr std::size_t kMostCurves = 30;
  const std::size_t most = std::min({kMostCurves, rows() / tuning.rows_a_column, ticks.span - 1});
  counts_ = growing(most);
  if (most == 0) return;
  // The curves nearly depend on each other. Their axes do not, so single precision serves.
  Sheet axes = curves(most);
  for (Series& one : axes) one = centred(std::move(one));
  Sheet basis(most, constant(rows(), 0));
  const std::vector<std::size_t> kept = orthonormalise(axes).kept;
  for (std::size_t a = 0; a < kept.size(); ++a)
    basis[kept[a]] = scaled(std::move(axes[a]), std::sqrt(rows()));
  fits_.emplace(std::move(basis));
}

Sheet Trends::offer(Contest& contest) const {
  const auto naming = [](std::size_t count) { return (count - 1) * std::log(2); };
  const std::size_t count = fits_ ? contest.offer(*fits_, counts_, naming) : 0;
  return count ? curves(with_spares(count)) : Sheet{};
}

Sheet Trends::curves(std::size_t count) const {
  const Series line = map([by = 2 / last_](std::int64_t time) { return time * by - 1; }, times_);
  Sheet table{line, map(squared, line)};
  const auto cosine = [by = kTurn / 2 / last_](std::int64_t time) { return std::cos(time * by); };
  const Shared<double> first(count > 2 ? rows() : 0);
  fill(first.room(), first.size(), cosine, times_.begin());
  append(table, chebyshev(first, count - std::min<std::size_t>(count, 2)));
  return slice(table, 0, count);
}

}  // namespace causent::detail
