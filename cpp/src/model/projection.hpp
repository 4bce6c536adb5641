// Least squares: what is left of some series beside a constant, some levels and a basis.
#pragma once

#include "model/levels.hpp"

namespace causent::detail {

/// Returns what the orthonormal `axes` leave of a table.
Sheet take_out(const Sheet& axes, Sheet table, Precision precision);

/// Returns each row's sum of their squares.
Series leverages(const Sheet& axes, std::size_t rows);

/// Copies share their axes, so they cost little.
class Projection {
 public:
  explicit Projection(std::size_t rows, std::vector<Grouping> levels = {});

  std::size_t rows() const { return rows_; }
  /// They are orthonormal, and orthogonal to the constant and the levels.
  Sheet axes() const { return slice(basis_, !levels_); }
  /// The axes, after the constant's if there are no levels.
  const Sheet& basis() const { return basis_; }
  bool has_levels() const { return levels_ != nullptr; }
  /// The number of axes.
  std::size_t size() const { return basis_.size() - !levels_; }
  std::size_t rank() const { return basis_.size() + (levels_ ? levels_->rank() : 0); }

  /// Adds some series, of about unit variance, to the basis.
  void extend(Sheet table);
  Sheet left(Sheet table, Precision precision = kSingle) const;
  Series left(Series series) const;
  Sheet less_levels(Sheet table) const;
  /// Returns the fit. That is not the values less their residual, whose rounding would tell of
  /// them.
  Series fitted(const Series& values) const;

  /// Returns the share of each row's variance that its residual keeps: 1 less its leverage.
  Series kept() const;

  /// Returns, for each row, the part of its fit that the earlier rows' residuals make, by the first
  /// so many axes and sets of levels.
  ///
  /// A fit gives each row some of the later rows' features, which may have followed its residual.
  /// A sum over features times residual is biased by that (Nickell 1981), and the same sum with
  /// this in the residual's place estimates the bias, with the other sign.
  Series leaked(const Series& residual, std::size_t curves, std::size_t levels) const;

  /// Returns the same for tables times `weights`. The `first` axes stay first.
  Projection weighted(const Series& weights, std::size_t first) const;

 private:
  std::size_t rows_;
  std::shared_ptr<const Levels> levels_;  ///< they hold the constant; else it is the first axis
  Sheet basis_;
};

}  // namespace causent::detail
