// Where a residual leaps along one condition, as at a thermostat.
#pragma once

#include "model/source.hpp"

namespace causent::detail {

class Jumps {
 public:
  Jumps(const Rows& rows, const Terms& terms);

  /// Returns the flags of the rows below the plainest leap along any of the terms; or none. `axes`
  /// are those of the residual's fit.
  Series plainest(const Series& residual, const Sheet& axes) const;

 private:
  Sheet values_;                                   ///< of each term
  std::vector<std::vector<std::int32_t>> orders_;  ///< the rows by those
};

}  // namespace causent::detail
