// I(X; Y | Z) for many X, one a lane. A point's neighbours in (Y, Z) and in Z are listed once, by
// distance, and every lane walks the same two lists. Where they end too soon, it is an Outlier.

/// kK and kWidth fix k and X's width at compile time; 0 leaves them to the job.
template <std::size_t kK, std::size_t kWidth>
class BatchSearch {
  static constexpr std::size_t kLanes = BatchJob::kLanes, kStep = Shells::kStep;
  /// The lanes of one native vector. The fewer walk together, the fewer wait for the last.
  using Some = Pack<double, Lanes::kWidth>;
  static_assert(kStep % 4 == 0);

 public:
  /// Points are taken this many at a time, so that a block of lanes stays in cache for them all.
  static constexpr std::size_t kGroup = 16;

  explicit BatchSearch(const BatchJob& job)
      : job_(job),
        kth_(kGroup * job.lanes),
        best_(kGroup * kLanes * job.formula.k),
        counts_(kGroup * job.lanes),
        scratch_(job.padded + 1) {
    for (std::size_t g = 0; g < kGroup; ++g) in_.emplace_back(job);
  }

  void run(std::size_t first, std::size_t size, double* sums) {
    for (std::size_t g = 0; g < size; ++g) {
      const double cap = in_[g].start(first + g);
      in_[g].reach(cap);
      yz_[g].fill(in_[g].yz, in_[g].runs, cap, scratch_);
    }
    for (std::size_t lane = 0; lane < job_.lanes; lane += kLanes) find_kth(lane, size);
    for (std::size_t g = 0; !job_.radii && g < size; ++g) {
      Some widest{};
      for (std::size_t lane = 0; lane < job_.lanes; lane += Some::kLanes)
        widest = max(widest, radii(lane, g));
      z_[g].fill(in_[g].z, in_[g].runs, largest(widest), scratch_);
    }
    for (std::size_t lane = 0; !job_.radii && lane < job_.lanes; lane += Some::kLanes) {
      for (std::size_t g = 0; g < size; ++g) count_in_z(lane, g);
    }
    for (std::size_t g = 0; g < size; ++g) add_values(g, sums);
    for (std::size_t lane = 0; job_.radii && lane < job_.lanes; ++lane) {
      const Formula formula = job_.formula;
      double* const out = job_.radii + lane * job_.n + first;
      for (std::size_t g = 0; g < size; ++g) out[g] = formula.closed(kth(g)[lane]);
    }
  }

 private:
  double* kth(std::size_t g) const { return kth_.data() + g * job_.lanes; }

  /// The closed radii that point g's list reaches, from `lane` on, and 0 in the lanes of outliers.
  CAUSENT_INLINE Some radii(std::size_t lane, std::size_t g) const {
    double closed[Some::kLanes];
    for (std::size_t l = 0; l < Some::kLanes; ++l)
      closed[l] = job_.formula.closed(kth(g)[lane + l]);
    return where(Some::load(kth(g) + lane) <= Some::all(yz_[g].cap), Some::load(closed), Some{});
  }

  /// A function from a point to its distances in X from point g, in the lanes from `lane` on.
  CAUSENT_INLINE auto in_x(std::size_t lane, std::size_t g) const {
    constexpr std::size_t kRow = BatchJob::kRow;
    const std::size_t stride = (kWidth ? kWidth : job_.x_width) * kRow;
    const double* x = job_.x + lane / kRow * job_.n * stride + lane % kRow;
    const double* own = x + in_[g].point * stride;
    const Some first = Some::load(own);
    return [=](std::size_t point) CAUSENT_LAMBDA {
      const double* other = x + point * stride;
      Some distance = apart(first, Some::load(other));
      for (std::size_t c = kRow; kWidth != 1 && c < stride; c += kRow)
        distance = max(distance, apart(Some::load(other + c), Some::load(own + c)));
      return distance;
    };
  }

  /// The k-th distances among the listed points, in a block of lanes from `first` on. The walks
  /// take a step each in turn, and drop out when their lists hold nothing nearer, so that no branch
  /// waits for a distance.
  __attribute__((noinline)) void find_kth(std::size_t first, std::size_t size) {
    const std::size_t k = kK ? kK : job_.formula.k;
    std::size_t walks[kGroup * Lanes::kParts], left = size * Lanes::kParts;
    for (std::size_t w = 0; w < left; ++w) walks[w] = w * Some::kLanes;
    std::fill_n(best_.data(), size * kLanes * k, HUGE_VAL);
    for (std::size_t step = 0; left > 0; ++step) {
      for (std::size_t w = 0, end = std::exchange(left, 0); w < end; ++w) {
        const std::size_t walk = walks[w], g = walk / kLanes, lane = first + walk % kLanes;
        const auto x = in_x(lane, g);
        const double* distances = &yz_[g].distances[step * kStep];
        const std::uint32_t* points = &yz_[g].points[step * kStep];
        const auto to = [&](std::size_t e)
                            CAUSENT_LAMBDA { return max(Some::all(distances[e]), x(points[e])); };
        double* const best = best_.data() + walk * k;
#pragma GCC unroll 8
        for (std::size_t e = 0; e < kStep; e += 4)
          merge(best, k, to(e), to(e + 1), to(e + 2), to(e + 3));
        const Some last = Some::load(best + (k - 1) * Some::kLanes);
        last.store(kth(g) + lane);
        walks[left] = walk;
        left += any(Some::all(yz_[g].beyond[step]) < last);
      }
    }
  }

  /// Keeps in `best` each lane's k least distances, in order, given four more.
  static CAUSENT_INLINE void merge(double* best, std::size_t k, Some a, Some b, Some c, Some d) {
    const auto held = [&](std::size_t j)
                          CAUSENT_LAMBDA { return Some::load(best + j * Some::kLanes); };
    const auto hold = [&](std::size_t j, Some one)
                          CAUSENT_LAMBDA { one.store(best + j * Some::kLanes); };
    const auto order = [](Some& u, Some& v)
                           CAUSENT_LAMBDA { v = max(std::exchange(u, min(u, v)), v); };
    if constexpr (kK == 4) {
      // Sorting the four and a bitonic merge take a fifth less than inserting each.
      order(a, b), order(c, d), order(a, c), order(b, d), order(b, c);
      d = min(held(0), d), c = min(held(1), c), b = min(held(2), b), a = min(held(3), a);
      order(d, b), order(c, a), order(d, c), order(b, a);
      hold(0, d), hold(1, c), hold(2, b), hold(3, a);
    } else {
      // For a small k, a mispredicted branch costs more than it saves.
      if (k > 8 && !any(min(min(a, b), min(c, d)) < held(k - 1))) return;
      for (std::size_t j = 0; j < k; ++j) {
        Some one = held(j);
        order(one, a), order(one, b), order(one, c), order(one, d);
        hold(j, one);
      }
    }
  }

  /// What takes a walk to count, in the lanes from `lane` on. Inlined, it keeps counts in memory.
  __attribute__((noinline)) void count_in_z(std::size_t lane, std::size_t g) {
    const auto x = in_x(lane, g);
    const Distances& in = in_[g];
    const Shells &yz = yz_[g], &z = z_[g];
    const Some radius = radii(lane, g);
    Some x_radius = radius, z_radius = radius;
    Some::Mask n_yz{}, n_xz{};
    if (job_.formula.algorithm == KsgAlgorithm::kTwo) {
      const std::size_t end = yz.end(largest(radius));
      Some y_radius = x_radius = z_radius = Some{};
      for (std::size_t e = 0; e < end; ++e) {
        const std::uint32_t point = yz.points[e];
        const auto among = max(Some::all(yz.distances[e]), x(point)) <= radius;
        x_radius = max(x_radius, where(among, x(point), Some{}));
        y_radius = max(y_radius, where(among, Some::all(in.y[point]), Some{}));
        z_radius = max(z_radius, where(among, Some::all(in.z[point]), Some{}));
      }
      for (std::size_t e = 0; e < end; ++e) {
        n_yz = n_yz - ((Some::all(in.y[yz.points[e]]) <= y_radius) &
                       (Some::all(in.z[yz.points[e]]) <= z_radius));
      }
    }
    // Up to the least of the lanes' radii, every entry is inside in Z.
    std::size_t e = 0;
#pragma GCC unroll 4
    for (const std::size_t end = z.begin(smallest(z_radius)) / 4 * 4; e < end; ++e)
      n_xz = n_xz - (x(z.points[e]) <= x_radius);
    auto n_z = Some::Mask::all(static_cast<std::int64_t>(e));
#pragma GCC unroll 4
    for (const std::size_t end = round_up(z.end(largest(z_radius)), 4); e < end; ++e) {
      const auto inside = Some::all(z.distances[e]) <= z_radius;
      n_z = n_z - inside;
      n_xz = n_xz - (inside & (x(z.points[e]) <= x_radius));
    }
    for (std::size_t l = 0; l < Some::kLanes; ++l)
      counts_[g * job_.lanes + lane + l] = {n_z[l], n_xz[l], n_yz[l]};
  }

  /// Adds point g's local values to the sums, and corrects its outliers' k-th distances.
  __attribute__((noinline)) void add_values(std::size_t g, double* sums) {
    const Formula formula = job_.formula;
    const Shells& yz = yz_[g];
    double* const distances = kth(g);
    Marginals* const counts = &counts_[g * job_.lanes];
    const std::size_t lanes = job_.lanes;
    // Apart, the short loops overlap more lanes.
    for (std::size_t lane = 0; formula.algorithm != KsgAlgorithm::kTwo && lane < lanes; ++lane)
      counts[lane].yz = yz.count(formula.closed(distances[lane]));
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      double& distance = distances[lane];
      if (distance > yz.cap) {
        const Outlier outlier(job_, in_[g], lane);
        distance = outlier.kth_distance(distance, best_.data());
        counts[lane] = outlier.counts(formula.closed(distance));
      }
      sums[lane] += formula(distance, counts[lane].z, counts[lane].xz, counts[lane].yz);
    }
  }

  const BatchJob& job_;
  std::vector<Distances> in_;
  Shells z_[kGroup], yz_[kGroup];
  Aligned kth_, best_;
  std::vector<Marginals> counts_;
  Shells::Scratch scratch_;
};

template <class Search>
void run_groups(const BatchJob& job, std::size_t begin, std::size_t end, double* sums) {
  Search search(job);
  for (std::size_t i = begin; i < end; i += Search::kGroup) {
    search.run(i, std::min(Search::kGroup, end - i), sums);
  }
}

void batch(const BatchJob& job, std::size_t begin, std::size_t end, double* sums) {
  if (job.formula.k == 4 && job.x_width == 1)
    return run_groups<BatchSearch<4, 1>>(job, begin, end, sums);
  run_groups<BatchSearch<0, 0>>(job, begin, end, sums);
}
