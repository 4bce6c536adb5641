#include "model/time/contest.hpp"

#include "model/tuning.hpp"

namespace causent::detail {

bool Contest::offer(const Family& family) {
  const double least = std::max(tuning.margin, saving), own = described.saving(family, least);
  if (!(own > least)) return false;
  if (variance(map(minus, values(), family.fit)) >= tuning.predicted) {
    if (!richly_) richly_.emplace(described.beside(richer_));
    if (!(richly_->saving(family, tuning.margin) > tuning.margin)) return false;
  }
  leader = family, saving = own;
  return true;
}

std::vector<std::size_t> growing(std::size_t most) {
  std::vector<std::size_t> sizes;
  for (std::size_t size = 0; size < most;)
    sizes.push_back(size = std::min(std::max(with_spares(size), size + 1), most));
  return sizes;
}

}  // namespace causent::detail
