// Where a residual leaps along one condition, as at a thermostat.
#pragma once

#include "model/source.hpp"

namespace causent::detail {

/// Returns the flags of the rows below the plainest leap along any of the terms; or none. `axes`
/// are those of the residual's fit.
Series plainest_jump(const Series& residual, const Sheet& axes, const Rows& rows,
                     const Terms& terms);

}  // namespace causent::detail
