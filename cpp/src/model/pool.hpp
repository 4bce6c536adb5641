// The sources of a search, and one straight fit on all of them.
#pragma once

#include <map>

#include "model/responses.hpp"
#include "model/whitening.hpp"

namespace causent::detail {

/// All targets share it, on any threads.
class Pool {
 public:
  explicit Pool(std::vector<Sources> columns);

  /// Returns normal scores as [source][lag], in one straight fit of the first response on the lines
  /// of all that are `free`. A source has the largest of its columns'.
  Grid joint_scores(const Responses& responses, const std::vector<std::int64_t>& lags,
                    Table<const bool> free) const;

  std::vector<Sources> sources;        ///< the columns of each
  std::vector<const Digest*> digests;  ///< of all those
  std::size_t features = 0;            ///< the most that any has

 private:
  struct Lines;

  /// Returns that of all sources at some lags and rows, which is made once if there is room.
  std::shared_ptr<const Lines> shared(const Sheet& lines, std::vector<std::int64_t> lags,
                                      const Rows& rows) const;

  mutable std::mutex mutex_;
  mutable std::map<std::vector<std::int64_t>, std::shared_ptr<const Lines>> kept_;
  mutable std::size_t numbers_ = 0;  ///< in those
};

}  // namespace causent::detail
