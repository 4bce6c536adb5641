// What every nearest-neighbour estimate does first: check, scale, jitter.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "causent/ksg.hpp"
#include "kernels/kernels.hpp"

namespace causent::detail {

/// Each role is jittered from its own stream, or a copy of a series would stay tied with it.
enum class Role { kX, kY, kZ };

/// A role's draws, as [column][row]. They are the same for every table.
Matrix<double> jitter(std::size_t rows, std::size_t cols, Role role);

/// A copy of the table, scaled and jittered as the options say.
Matrix<double> prepared(View<double> table, const Matrix<double>& draws, const KsgOptions& options);
Matrix<double> prepared(View<double> table, Role role, const KsgOptions& options);

/// The rows of one estimate, checked against the options.
class Sample {
 public:
  Sample(std::size_t rows, std::initializer_list<View<double>> tables, const KsgOptions& options);

  Exclusion exclusion() const { return {times_.data(), window_}; }

  /// For each row, how many rows may be its neighbours.
  std::vector<std::int32_t> others;
  /// digamma[i] is psi(i), for i up to one past the number of rows.
  std::vector<double> digamma;

 private:
  std::vector<double> times_;
  double window_;
};

/// Throws unless `untied`: a neighbour at distance zero would make the estimate infinite.
void require_no_ties(bool untied);

}  // namespace causent::detail
