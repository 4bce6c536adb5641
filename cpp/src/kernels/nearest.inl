// The k nearest neighbours of a packet of queries.

template <Norm kNorm>
class NearestSearch {
 public:
  explicit NearestSearch(const NearestJob& job)
      : job_(job),
        points_(job.tree.points),
        // Under the maximum norm, the blocks' boundaries make no difference to a distance.
        packet_(job.queries, kNorm == Norm::kMax ? Space{{job.tree.dims}} : job.space),
        by_block_(job.queries, job.space),
        best_(job.k * kPacket),
        rows_(job.rows ? job.k * kPacket : 0) {}

  void run(std::size_t packet) {
    packet_.move_to(packet);
    if (job_.exclusion.times) times_ = Lanes::load(job_.exclusion.times + packet * kPacket);
    std::fill(best_.begin(), best_.end(), HUGE_VAL);
    radius_ = Lanes::all(HUGE_VAL);
    search<false>([&](const Lanes& distance, std::size_t i)
                      CAUSENT_LAMBDA { insert(distance, i); });

    for (std::size_t lane = 0; lane < packet_.size; ++lane) {
      const std::size_t row = packet_.rows[lane];
      if (!job_.rows) job_.distances[row] = radius_[lane];
      for (std::size_t j = 0; job_.rows && j < job_.k; ++j) {
        job_.distances[row * job_.k + j] = best_[j * kPacket + lane];
        job_.rows[row * job_.k + j] = static_cast<std::int32_t>(rows_[j * kPacket + lane]);
      }
    }
    if (job_.reach[0]) measure_reach(packet);
  }

 private:
  /// Calls found(distance, i) for each point inside some lane's radius.
  template <bool kClosed, class Found>
  CAUSENT_INLINE void search(Found found) {
    const auto inside = [&](const Lanes& distance) CAUSENT_LAMBDA {
      return any(kClosed ? distance <= radius_ : distance < radius_);
    };
    const auto over_blocks = [&](auto in_block) CAUSENT_LAMBDA {
      auto distance = in_block(0);
      for (std::size_t b = 1; kNorm != Norm::kMax && b < 3; ++b) {
        if (packet_.has(b)) distance = max(distance, in_block(b));
      }
      return distance;
    };
    const auto enter = [&](const Tree::Node&, const double* low,
                           const double* high) CAUSENT_LAMBDA {
      const Lanes gap =
          over_blocks([&](std::size_t b) CAUSENT_LAMBDA { return packet_.nearest(b, low, high); });
      return inside(max(gap, Lanes::all(0)));
    };
    walk(job_.tree, packet_, enter, [&](std::size_t begin, std::size_t end) CAUSENT_LAMBDA {
      // Listing the hits first costs one unpredictable branch a leaf, not one a point.
      Lanes distances[2 * kPacket + 1];
      std::size_t hits[2 * kPacket + 1], count = 0;
      for (std::size_t i = begin; i < end; i += kTilePoints) {
        const Tile tile = over_blocks([&](std::size_t b) CAUSENT_LAMBDA {
          return packet_.distances(b, points_, i, radius_);
        });
#pragma GCC unroll 4
        for (std::size_t j = 0; j < kTilePoints; ++j) {
          const Lanes distance = to_point(tile, j);
          distances[count] = distance;
          hits[count] = i + j;
          count += inside(distance);
        }
      }
      for (std::size_t h = 0; h < count; ++h) {
        Lanes distance = distances[h];
        if (job_.exclusion.times) {
          distance =
              where(excluded(job_.exclusion, times_, hits[h]), Lanes::all(HUGE_VAL), distance);
        }
        found(distance, hits[h]);
      }
    });
  }

  /// Sinks a distance into each lane's sorted list by a chain of minima and maxima.
  CAUSENT_INLINE void insert(Lanes distance, std::size_t i) {
    Lanes row = Lanes::all(points_.order[i]), kept = distance;
    double* const best = best_.data();
    const bool with_rows = job_.rows != nullptr;
    for (std::size_t j = 0, end = job_.k * kPacket; j < end; j += kPacket) {
      const Lanes held = Lanes::load(best + j);
      if (with_rows) {
        const Lanes held_row = Lanes::load(&rows_[j]);
        where(distance < held, row, held_row).store(&rows_[j]);
        row = where(distance < held, held_row, row);
      }
      kept = min(held, distance);
      kept.store(best + j);
      distance = max(held, distance);
    }
    radius_ = kept;
  }

  void measure_reach(std::size_t packet) {
    by_block_.move_to(packet);
    Lanes reach[3] = {};
    search<true>([&](const Lanes& distance, std::size_t i) CAUSENT_LAMBDA {
      for (std::size_t b = 0; b < 3; ++b) {
        if (!by_block_.has(b)) continue;
        const Tile tile = by_block_.distances(b, points_, i - i % kTilePoints, radius_);
        reach[b] =
            where(distance <= radius_, max(reach[b], to_point(tile, i % kTilePoints)), reach[b]);
      }
    });
    for (std::size_t b = 0; b < 3; ++b) {
      for (std::size_t lane = 0; by_block_.has(b) && lane < packet_.size; ++lane) {
        job_.reach[b][packet_.rows[lane]] = reach[b][lane];
      }
    }
  }

  const NearestJob& job_;
  const Points& points_;
  Packet<kNorm> packet_, by_block_;
  std::vector<double> best_, rows_;
  Lanes times_{}, radius_{};
};

void nearest(const NearestJob& job, std::size_t begin, std::size_t end) {
  with_norm(job.space, [&](auto norm) {
    NearestSearch<norm.value> search(job);
    for (std::size_t packet = begin; packet < end; ++packet) search.run(packet);
  });
}
