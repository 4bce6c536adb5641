#include "model/fit.hpp"

#include "model/jumps.hpp"
#include "model/products.hpp"
#include "model/tuning.hpp"

namespace causent::detail {
namespace {

constexpr std::ptrdiff_t kSurface = 7;      // curves of each of two conditions
constexpr std::ptrdiff_t kMostPaired = 10;  // conditions, the latest first
constexpr std::size_t kMostFlags = 8;       // of a target's labels, the commonest first

Terms smooth_among(const Terms& terms) {
  Terms smooth;
  std::copy_if(terms.begin(), terms.end(), std::back_inserter(smooth),
               [](const Term& term) { return !term->discrete; });
  return smooth;
}

}  // namespace

Fit::Fit(Rows at, Timing time, const Terms& target, Terms bent, const Terms& straight,
         bool lines_only)
    : rows(std::move(at)),
      timing(std::move(time)),
      curved(std::move(bent)),
      linear(lines_only),
      projection(timing.projection) {
  add_responses(target);
  residuals = projection.left(values, kDouble);
  Sheet lines;
  for (const Term& term : curved) {
    lines.push_back(rows.at(term->anomaly, term.lag));
    if (term->timed) lines.push_back(rows.at(term->values, term.lag));
  }
  for (const Term& term : straight) {
    lines.push_back(rows.at(term->anomaly, term.lag));
    if (term->labels) append(lines, rows.at(slice(term->features, 1), term.lag));
  }
  const std::ptrdiff_t budget = rows.size() / tuning.rows_a_column, spent = lines.size();
  add(std::move(lines));
  std::vector<double> before;
  for (const Series& residual : residuals) before.push_back(mean_square(residual));
  if (!linear && !curved.empty()) {
    add(curves(budget - spent));
    add_surfaces(budget);
    add_jumps(budget / 2);
  }
  freedom =
      std::nearbyint((static_cast<double>(rows.size()) - projection.rank()) * (1 - timing.own));
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    variances.push_back(energy(residuals[i]) / std::max(freedom, 1.0));
    const double floor = std::max(tuning.floor * (before[i] - variances[i]), 0.0);
    floors.push_back(std::min(floor, tuning.most_floor * variances[i]) + tuning.predicted);
  }
}

// A few values differ in more than their mean, and labels have none.
void Fit::add_responses(const Terms& target) {
  for (const Term& term : target) {
    firsts.push_back(values.size());
    if (term->labels || (term->discrete && !linear)) {
      append(values, rows.at(term->curves, term.lag, term->labels ? kMostFlags : 3));
    } else {
      values.push_back(rows.at(term->values, term.lag));
    }
    const std::size_t first = firsts.back();
    for (std::size_t i = first; i < (term->labels ? values.size() : first + 1); ++i)
      means.push_back(i);
    if (!term->discrete) continuous.push_back(first);
  }
  if (linear || target.size() > 4) return;
  for (std::size_t i = 0; i < target.size(); ++i) {  // columns may depend on a source only together
    for (std::size_t j = i + 1; j < target.size(); ++j)
      values.push_back(map(product, values[firsts[i]], values[firsts[j]]));
  }
}

void Fit::add(Sheet table) {
  const std::size_t old = projection.size();
  projection.extend(std::move(table));
  residuals = take_out(slice(projection.axes(), old), std::move(residuals), kDouble);
}

// Curves in each condition, and products of pairs, within a budget of columns.
Sheet Fit::curves(std::ptrdiff_t budget) const {
  const Terms smooth = smooth_among(curved);
  const std::ptrdiff_t bent = smooth.size();
  const std::size_t most = std::clamp((budget - bent) / 2, {}, kMostPaired * (kMostPaired - 1) / 2);
  Sheet lines, table;
  for (const Term& term : curved) lines.push_back(rows.at(term->shapes[0], term.lag));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (std::size_t j = i + 1; j < lines.size() && table.size() < most; ++j)
      table.push_back(map(product, lines[i], lines[j]));
  }
  const std::size_t room = std::max<std::ptrdiff_t>(budget - table.size(), 0);
  for (const Term& term : smooth) {
    // The cube takes the line's place.
    Sheet own = rows.at(term->curves, term.lag);
    own[0] = map([](double x) { return x * x * x / 4; }, own[0]);
    if (own.size() > 1) std::swap(own[0], own[1]);
    append(table, slice(own, 0, room / bent));
  }
  return table;
}

// Adds all products of two conditions' first curves, where the residual shows one.
void Fit::add_surfaces(std::ptrdiff_t budget) {
  const Terms terms = slice(curved, 0, kMostPaired);
  std::vector<Factor> factors;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    for (const Series& curve : rows.at(terms[i]->curves, terms[i].lag, kSurface))
      factors.push_back({curve, i});
  }
  std::set<std::pair<std::size_t, std::size_t>> taken;
  while (terms.size() > 1 && budget >= kSurface * kSurface / 2) {
    const double scale = 1 / std::sqrt(mean_square(residuals[0]) + 1e-300), clip = tuning.clip;
    const Series response = map([=](double r) { return within(r * scale, clip); }, residuals[0]);
    const std::optional<Product> best = likeliest_product(factors, {response}, taken);
    if (!best || !(best->evidence() > 2 * tuning.margin)) return;
    const std::size_t earlier = factors[best->first].owner, later = factors[best->second].owner;
    const std::size_t side = std::min<std::size_t>(kSurface, std::sqrt(budget));
    Sheet surface = all_products(rows.at(terms[earlier]->curves, terms[earlier].lag, side),
                                 rows.at(terms[later]->curves, terms[later].lag, side));
    budget -= surface.size();
    add(std::move(surface));
    taken.insert({earlier, later});
  }
}

void Fit::add_jumps(std::size_t most) {
  if (rows.size() < tuning.rows_a_column * tuning.rows_a_column) return;
  const Terms smooth = smooth_among(curved);
  const Jumps jumps(rows, smooth);
  for (std::size_t i = 0; i < std::min(most, 4 * smooth.size()); ++i) {
    const Series flags = jumps.plainest(residuals[0], projection.axes());
    if (!flags) return;
    add({flags});
  }
}

}  // namespace causent::detail
