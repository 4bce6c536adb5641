// Counts in rectangles, by a sweep over a set of ranks.

/// A set of numbers as bits, under levels that hold, for each node, the members in its earlier
/// siblings. Counting reads one entry a level, and inserting adds one vector a level.
class RankSet {
  static constexpr std::size_t kFan = 16, kMostLevels = 7;
  using Siblings = Pack<std::int32_t, kFan>;

 public:
  explicit RankSet(std::size_t size) : words_(size / 64 + 1) {
    std::size_t total = 0;
    for (std::size_t nodes = words_.size(); nodes > 1; nodes = round_up(nodes, kFan) / kFan) {
      starts_[levels_++] = total;
      total += round_up(nodes, kFan);
    }
    earlier_.resize(total);
    for (std::size_t i = kFan; i < 2 * kFan; ++i) ramp_[i] = 1;
  }

  CAUSENT_INLINE void insert(std::size_t number) {
    words_[number / 64] |= std::uint64_t{1} << number % 64;
    for (std::size_t level = 0, node = number / 64; level < levels_; ++level, node /= kFan) {
      std::int32_t* siblings = &earlier_[starts_[level] + node / kFan * kFan];
      (Siblings::load(siblings) + Siblings::load(ramp_ + kFan - 1 - node % kFan)).store(siblings);
    }
  }

  CAUSENT_INLINE std::int32_t below(std::size_t number) const {
    std::int32_t count =
        __builtin_popcountll(words_[number / 64] & ((std::uint64_t{1} << number % 64) - 1));
    for (std::size_t level = 0, node = number / 64; level < levels_; ++level, node /= kFan) {
      count += earlier_[starts_[level] + node];
    }
    return count;
  }

 private:
  std::vector<std::uint64_t> words_;
  std::vector<std::int32_t> earlier_;
  std::size_t levels_ = 0, starts_[kMostLevels] = {};
  std::int32_t ramp_[2 * kFan] = {};
};

/// A rectangle's count is the difference between two counts of the points before a place on a.
void sweep(const PlaneJob& job) {
  /// Adds to a query's count the points before `place` that are below `to`, less those below
  /// `from`.
  struct Edge {
    std::uint32_t place, from, to, query;
  };
  std::vector<std::uint32_t> next(job.n + 2);
  for (std::size_t i = 0; i < job.n; ++i) {
    ++next[job.a_spans[i].low + 1];
    ++next[job.a_spans[i].high + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Edge> edges(2 * job.n);
  for (std::uint32_t i = 0; i < job.n; ++i) {
    const Span along = job.a_spans[i], across = job.b_spans[job.rank_on_b[i]];
    edges[next[along.low]++] = {along.low, across.high, across.low, i};
    edges[next[along.high]++] = {along.high, across.low, across.high, i};
  }
  RankSet seen(job.n);
  std::size_t arrived = 0;
  for (const Edge& edge : edges) {
    while (arrived < edge.place) seen.insert(job.rank_on_b[arrived++]);
    job.counts[edge.query] += seen.below(edge.to) - seen.below(edge.from);
  }
}
