// Range counts for a packet of queries.

template <Norm kNorm, std::size_t kBlocks>
struct Counter {
  explicit Counter(const CountJob& count_job) : job(count_job), packet(job.queries, job.space) {}

  CAUSENT_INLINE void move_to(std::size_t index) {
    packet.move_to(index);
    for (std::size_t b = 0; b < kBlocks; ++b) {
      // Kept finite, so that the padding is never counted.
      radii[b] = min(packet.gather(job.radii[b]), Lanes::all(std::numeric_limits<double>::max()));
      counts[b] = Flags{};
    }
  }

  /// Counts the points of a range, in the lanes that wanted(i) sets.
  template <class Wanted>
  CAUSENT_INLINE void scan(const Points& points, std::size_t begin, std::size_t end,
                           Wanted wanted) {
    for (std::size_t i = begin; i < end; i += kTilePoints) {
      Flags in_first[kTilePoints];
#pragma GCC unroll 3
      for (std::size_t b = 0; b < kBlocks; ++b) {
        const Tile tile = packet.template distances<false>(b, points, i, radii[b]);
        Flags sum = counts[b];
#pragma GCC unroll 4
        for (std::size_t j = 0; j < kTilePoints; ++j) {
          const Flags inside =
              (to_point(tile, j) <= radii[b]) & (b == 0 ? wanted(i + j) : in_first[j]);
          if (b == 0) in_first[j] = inside;
          // With two blocks, only their joint count is kept.
          if (kBlocks != 2 || b == 1) sum = sum - inside;
        }
        counts[b] = sum;
      }
    }
  }

  /// Whether a node must be opened; if each lane holds all of it or none, it is counted whole.
  CAUSENT_INLINE bool enter(const Tree::Node& node, const double* low, const double* high) {
    Flags touches = packet.nearest(0, low, high) <= radii[0];
    if constexpr (kBlocks == 2) touches = touches & (packet.nearest(1, low, high) <= radii[1]);
    if (!any(touches)) return false;
    if constexpr (kBlocks == 3) return true;  // the box says nothing of the other two blocks

    Flags holds = packet.farthest(0, low, high) <= radii[0];
    if constexpr (kBlocks == 2) holds = holds & (packet.farthest(1, low, high) <= radii[1]);
    if (any(touches & ~holds)) return true;
    counts[kBlocks - 1] = counts[kBlocks - 1] + (holds & Flags::all(node.end - node.begin));
    return false;
  }

  CAUSENT_INLINE void add_to_job(std::int32_t sign) const {
    for (std::size_t b = 0; b < kBlocks; ++b) {
      for (std::size_t lane = 0; job.counts[b] && lane < packet.size; ++lane) {
        job.counts[b][packet.rows[lane]] += sign * static_cast<std::int32_t>(counts[b][lane]);
      }
    }
  }

  const CountJob& job;
  Packet<kNorm> packet;
  Lanes radii[kBlocks];
  Flags counts[kBlocks];
};

template <class Run>
CAUSENT_INLINE void with_counter(const CountJob& job, Run run) {
  with_norm(job.space, [&](auto norm) {
    if (job.space.widths[1] == 0) return run(Counter<norm.value, 1>(job));
    if (job.space.widths[2] == 0) return run(Counter<norm.value, 2>(job));
    run(Counter<norm.value, 3>(job));
  });
}

void count(const CountJob& job, const Tree& tree, std::size_t begin, std::size_t end) {
  with_counter(job, [&](auto&& counter) {
    for (std::size_t packet = begin; packet < end; ++packet) {
      counter.move_to(packet);
      walk(
          tree, counter.packet,
          [&](const Tree::Node& node, const double* low, const double* high)
              CAUSENT_LAMBDA { return counter.enter(node, low, high); },
          [&](std::size_t first, std::size_t last) CAUSENT_LAMBDA {
            counter.scan(tree.points, first, last,
                         [](std::size_t) CAUSENT_LAMBDA { return Flags::all(-1); });
          });
      counter.add_to_job(1);
    }
  });
}

void uncount(const CountJob& job, Exclusion exclusion, std::size_t begin, std::size_t end) {
  const double* times = exclusion.times;
  const std::size_t n = job.queries.size();
  with_counter(job, [&](auto&& counter) {
    for (std::size_t packet = begin; packet < end; ++packet) {
      counter.move_to(packet);
      const Lanes own = counter.packet.gather(times);
      std::size_t first = packet * kPacket, last = first + counter.packet.size;
      while (first > 0 && own[0] - times[first - 1] <= exclusion.window) --first;
      while (last < n && times[last] - own[kPacket - 1] <= exclusion.window) ++last;
      counter.scan(job.queries, first - first % kPacket, last, [&](std::size_t i) CAUSENT_LAMBDA {
        return excluded(exclusion, own, std::min(i, n - 1));
      });
      counter.add_to_job(-1);
    }
  });
}
