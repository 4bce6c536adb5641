#include "model/kind.hpp"

#include "model/p_values.hpp"
#include "model/tuning.hpp"
#include "model/whitening.hpp"

namespace causent::detail {

std::vector<Sheet> curve_groups(const Rows& rows, const Terms& source, const Terms& partners,
                                std::size_t curves) {
  std::vector<Sheet> groups(2);
  for (const Term& term : source) {
    append(groups[0], rows.at(slice(term->features, 1, 2), term.lag));
    append(groups[1], rows.at(slice(term->features, 2, curves), term.lag));
  }
  const auto multiply = [&](const Term& one, const Term& other) {
    const Sheet table =
        all_products(rows.at(one->shapes, one.lag), rows.at(other->shapes, other.lag));
    append(groups, {slice(table, 0, 1), slice(table, 1)});
  };
  for (std::size_t i = 0; i < source.size(); ++i) {
    for (const Term& other : slice(source, i + 1)) multiply(source[i], other);
  }
  for (const Term& term : source) {
    for (const Term& partner : partners) multiply(term, partner);
  }
  std::size_t count = 1, size = groups[0].size();
  while (count < groups.size() &&
         (size += groups[count].size()) * tuning.rows_a_column <= rows.size())
    ++count;
  groups.resize(count);
  return groups;
}

LinkShape shape_of(const Projection& conditions, std::vector<Sheet> groups, const Sheet& values) {
  Sheet axes;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    append(axes, std::move(groups[i]));
    owners.resize(axes.size(), i);
  }
  axes = conditions.left(std::move(axes));
  const std::vector<std::size_t> live = orthonormalise(axes).kept;
  const auto share = [least = tuning.least_spread](double own, double other) {
    return squared(std::max(1 - own, least)) * other;
  };
  const Series kept = map(share, leverages(axes, conditions.rows()), conditions.kept());

  // Scores some series, and replaces them by the squares of what the groups leave of them.
  const auto score = [&](Sheet& series) {
    series = conditions.left(std::move(series), kDouble);
    const Grid sums = products(series, axes, kSingle);
    series = take_out(axes, std::move(series), kSingle);
    GroupScores found{std::vector<double>(groups.size()), {}};
    std::vector<std::size_t> freedoms(groups.size());
    for (std::size_t r = 0; r < series.size(); ++r) {
      series[r] = map(squared, series[r]);
      const Series noise = map(std::divides<>(), series[r], kept);
      for (std::size_t a = 0; a < axes.size(); ++a) {
        const double sandwich = sum([](float q, float v) { return q * q * v; }, axes[a], noise);
        found.excess[owners[live[a]]] += squared(sums[r][a]) / (sandwich + tuning.predicted);
        ++freedoms[owners[live[a]]];
      }
    }
    for (std::size_t i = 0; i < groups.size(); ++i) {
      found.strengths.push_back(-log_chi_square(found.excess[i], freedoms[i]));
      found.excess[i] -= freedoms[i];
    }
    return found;
  };
  Sheet series = values;
  GroupScores of_mean = score(series);
  for (Series& squares : series) {
    const double scale = 1 / (mean(squares) + tuning.predicted), most = squared(tuning.clip);
    squares = map([=](double square) { return std::min(square * scale, most); }, squares);
  }
  return {std::move(of_mean), score(series)};
}

}  // namespace causent::detail
