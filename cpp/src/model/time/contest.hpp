// Which family of time terms shortens the description of a series most.
#pragma once

#include <optional>

#include "model/time/description.hpp"
#include "model/whitening.hpp"

namespace causent::detail {

/// A fit takes the lead if it saves the margin, and more than all before it. It must also save the
/// margin against `richer` noise: slow or rhythmic noise needs more lags than all fits can afford.
class Contest {
 public:
  Contest(Description plain, std::shared_ptr<const Lagged> richer)
      : described(std::move(plain)), whitened(described.whitened()), richer_(std::move(richer)) {}

  const Series& values() const { return described.values; }

  /// Returns whether it takes the lead.
  bool offer(const Family& family);

  /// Offers the fits on the first so many series of a basis, whose names cost naming(size). Returns
  /// the size that then leads, or 0.
  template <class Naming>
  std::size_t offer(const NestedFits& fits, const std::vector<std::size_t>& sizes, Naming naming) {
    std::size_t best = 0, i = 0;
    for (const Series& fit : fits.of(values(), sizes)) {
      const std::size_t size = sizes[i++];
      if (offer({fit, double(size), naming(size)})) best = size;
    }
    return best;
  }

  const Description described;
  const Series whitened;
  Family leader{};
  double saving = 0;  ///< the leader's

 private:
  std::shared_ptr<const Lagged> richer_;
  std::optional<Description> richly_;
};

/// Returns a third more: beside several terms that show, there are some that do not.
inline std::size_t with_spares(std::size_t count) { return count + (count + 1) / 3; }

/// Returns the sizes to try, up to `most`. The spares of each reach the next.
std::vector<std::size_t> growing(std::size_t most);

}  // namespace causent::detail
