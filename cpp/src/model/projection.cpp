#include "model/projection.hpp"

#include "model/tuning.hpp"
#include "model/whitening.hpp"

namespace causent::detail {

Sheet take_out(const Sheet& axes, Sheet table, Precision precision) {
  constexpr std::size_t kTogether = 24;  // series, which then stay in the cache between the steps
  for (std::size_t first = 0; !axes.empty() && first < table.size(); first += kTogether) {
    const auto begin = table.begin() + first,
               end = begin + std::min(kTogether, table.size() - first);
    const Sheet some(std::make_move_iterator(begin), std::make_move_iterator(end));
    const Sheet out = spares(some);
    const Grid slopes = products(some, axes, precision);
    std::transform(slopes[0], slopes[some.size()], slopes.data, std::negate<>());
    blend(some, axes, slopes.data, out, precision);
    std::copy(out.begin(), out.end(), begin);
  }
  return table;
}

Series leverages(const Sheet& axes, std::size_t rows) {
  constexpr std::size_t kChunk = 2048;  // rows, which stay in the cache from axis to axis
  const Series all = constant(rows, 0);
  const auto more = [](float before, float value) { return before + value * value; };
  for (std::size_t first = 0; first < rows; first += kChunk) {
    float* const part = all.room() + first;
    for (const Series& axis : axes)
      fill(part, std::min(kChunk, rows - first), more, part, axis.begin() + first);
  }
  return all;
}

Projection::Projection(std::size_t rows, std::vector<Grouping> levels) : rows_(rows) {
  if (levels.empty()) {
    basis_.push_back(constant(rows, 1 / std::sqrt(rows)));
  } else {
    levels_ = std::make_shared<Levels>(std::move(levels));
  }
}

void Projection::extend(Sheet table) {
  const auto new_axes = [&](double least) {
    table = left(std::move(table));
    const Whitening whitening(products(table, table), least, false);
    table = whitening.axes(std::move(table));
    return whitening.energies;
  };
  // An axis from a series that was nearly explained has that series' rounding, magnified, and so is
  // not quite orthogonal to the earlier ones. A second pass mends that.
  const double weak = 1e-3 * rows_;
  const std::vector<double> energies = new_axes(tuning.rounding * rows_);
  const std::size_t strong =
      std::count_if(energies.begin(), energies.end(), [=](double one) { return one > weak; });
  append(basis_, slice(table, 0, strong));
  table = slice(table, strong);
  if (!table.empty()) new_axes(0.5);
  append(basis_, std::move(table));
}

Sheet Projection::left(Sheet table, Precision precision) const {
  return take_out(basis_, less_levels(std::move(table)), precision);
}

Sheet Projection::less_levels(Sheet table) const {
  return levels_ ? levels_->left(std::move(table)) : std::move(table);
}

Series Projection::left(Series series) const {
  Sheet table;
  table.push_back(std::move(series));
  return left(std::move(table))[0];
}

Series Projection::fitted(const Series& values) const {
  const Series all = levels_ ? levels_->fitted(values) : constant(rows_, 0);
  blend({all}, basis_, products({map(minus, values, all)}, basis_, kSingle).data, {all}, kSingle);
  return all;
}

Series Projection::kept() const {
  const double most = 1 - static_cast<double>(rank() - basis_.size()) / rows_;
  Series leverage = leverages(basis_, rows_);
  if (levels_) leverage = map(std::plus<>(), leverage, centred(levels_->leverages()));
  return map([=, least = tuning.least_spread](double own) { return std::max(most - own, least); },
             leverage);
}

Series Projection::leaked(const Series& residual, std::size_t curves, std::size_t levels) const {
  const Series all = constant(rows_, 0);
  float* const out = all.room();
  constexpr std::size_t kTogether = 4;  // axes, since each row's sum waits for the one before it
  Sheet some = slice(axes(), 0, curves);
  while (some.size() % kTogether) some.push_back(constant(rows_, 0));
  for (std::size_t first = 0; first < some.size(); first += kTogether) {
    double before[kTogether] = {};
    for (std::size_t t = 0; t < rows_; ++t) {
      double part = 0;
      for (std::size_t a = 0; a < kTogether; ++a) {
        const double value = some[first + a][t];
        part += value * before[a];
        before[a] += value * residual[t];
      }
      out[t] += part;
    }
  }
  if (levels_) levels_->add_leaked(residual, levels, out);
  return all;
}

Projection Projection::weighted(const Series& weights, std::size_t first) const {
  Projection other(rows_, levels_ ? levels_->weighted(weights) : std::vector<Grouping>{});
  const Series factors = scaled(weights, std::sqrt(rows_));
  Sheet early, late;
  for (const Series& axis : axes())
    (early.size() < first ? early : late).push_back(map(product, axis, factors));
  append(late, {weights, constant(rows_, 1)});
  other.extend(std::move(early));
  other.extend(std::move(late));
  return other;
}

}  // namespace causent::detail
