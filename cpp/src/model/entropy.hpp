// The entropy of a fit's noise, as a value for each row, whose mean it is.
#pragma once

#include "model/noise.hpp"

namespace causent::detail {

struct Entropy {
  Series normal;  ///< of normal noise of this spread, less a constant
  Series shape;   ///< what its shape adds to that
  double error;   ///< of the shape's mean
};

/// Of some responses together. Only those that are `untied` have a shape: ties have no
/// differential entropy.
Entropy entropy_of(const Noise& noise, const std::vector<std::size_t>& responses,
                   const std::vector<bool>& untied);

}  // namespace causent::detail
