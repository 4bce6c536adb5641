// Features against the residuals of a fit. docs/method.md has the statistic.
#pragma once

#include "model/table.hpp"

namespace causent::detail {

/// Each table has a row for each response, unless it says otherwise.
struct Responses {
  Table<const double> values;     ///< of unit variance
  Table<const double> squares;    ///< each row's part in the sandwich variance
  const double* floors;           ///< added to each variance
  double freedom;                 ///< of the fit
  Table<const double> memories;   ///< an autoregression's share of innovations, or 0; its slopes
  Table<const double> corrected;  ///< the values less the bias of time terms; or no rows
  Table<const double> expected;   ///< the first response's expected square and cube; or no rows

  /// Writes z^2 as out[feature][response], for each feature less those before it. One that keeps
  /// no more than `least` of energy scores 0, and is not `live`.
  void score(Table<const double> features, double least, Table<double> out, bool* live) const;
};

}  // namespace causent::detail
