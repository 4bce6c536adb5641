// What a link's line, its curves and its products each tell, of a target's mean and of its spread.
#pragma once

#include "model/projection.hpp"
#include "model/source.hpp"

namespace causent::detail {

/// For each group of features, given those before it: its chi-square beyond its freedom, by the
/// sandwich, and its -log p.
struct GroupScores {
  std::vector<double> excess, strengths;
};

struct LinkShape {
  GroupScores of_mean;
  GroupScores of_squares;  ///< of what all the groups leave
};

/// Returns groups of features beyond a source's line, as far as there are rows: the square, the
/// waves among its first `curves`, and its products with itself and with the partners.
std::vector<Sheet> curve_groups(const Rows& rows, const Terms& source, const Terms& partners,
                                std::size_t curves);

LinkShape shape_of(const Projection& conditions, std::vector<Sheet> groups, const Sheet& values);

}  // namespace causent::detail
