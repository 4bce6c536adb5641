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
        kth_(job.blocks * kGroup * kLanes),
        best_(kGroup * kLanes * job.formula.k),
        scratch_(job.padded + 1) {
    for (std::size_t g = 0; g < kGroup; ++g) in_.emplace_back(job);
  }

  void run(std::size_t first, std::size_t size, double* sums) {
    for (std::size_t g = 0; g < size; ++g) {
      in_[g].measure_from(first + g);
      yz_[g].fill(in_[g].yz, job_.padded, in_[g].holding(job_.listed), scratch_.data());
    }
    for (std::size_t block = 0; block < job_.blocks; ++block) find_kth(block, size);
    for (std::size_t g = 0; !job_.radii && g < size; ++g) {
      Lanes widest{};
      for (std::size_t block = 0; block < job_.blocks; ++block)
        widest = max(widest, listed(kth(block, g), g));
      z_[g].fill(in_[g].z, job_.padded, largest(widest), scratch_.data());
    }
    for (std::size_t block = 0; block < job_.blocks; ++block) {
      for (std::size_t g = 0; g < size; ++g) add_values(block, g, sums);
    }
  }

 private:
  double* kth(std::size_t block, std::size_t g) {
    return kth_.data() + (block * kGroup + g) * kLanes;
  }

  /// The distances that point g's list reaches, and 0 in the lanes of outliers.
  CAUSENT_INLINE Lanes listed(const double* distances, std::size_t g) const {
    const Lanes all = Lanes::load(distances);
    return where(all <= Lanes::all(yz_[g].cap), all, Lanes{});
  }

  /// A function from a point to its distances in X from point g, in the lanes from `lane` on.
  template <class P>
  CAUSENT_INLINE auto in_x(std::size_t lane, std::size_t g) const {
    const std::size_t stride = (kWidth ? kWidth : job_.x_width) * kLanes;
    const double* x = job_.x + lane / kLanes * job_.n * stride + lane % kLanes;
    const double* own = x + in_[g].point * stride;
    const P first = P::load(own);
    return [=](std::size_t point) CAUSENT_LAMBDA {
      const double* other = x + point * stride;
      P distance = apart(P::load(other), first);
      for (std::size_t c = kLanes; kWidth != 1 && c < stride; c += kLanes)
        distance = max(distance, apart(P::load(other + c), P::load(own + c)));
      return distance;
    };
  }

  /// The k-th distances among the listed points. The walks take a step each in turn, and drop out
  /// when their lists hold nothing nearer, so that no branch waits for a distance.
  void find_kth(std::size_t block, std::size_t size) {
    const std::size_t k = kK ? kK : job_.formula.k;
    std::size_t walks[kGroup * Lanes::kParts], left = size * Lanes::kParts;
    for (std::size_t w = 0; w < left; ++w) walks[w] = w * Some::kLanes;
    std::fill_n(best_.data(), size * kLanes * k, HUGE_VAL);
    for (std::size_t step = 0; left > 0; ++step) {
      for (std::size_t w = 0, end = std::exchange(left, 0); w < end; ++w) {
        const std::size_t walk = walks[w], g = walk / kLanes;
        const auto x = in_x<Some>(block * kLanes + walk % kLanes, g);
        const double* distances = &yz_[g].distances[step * kStep];
        const std::uint32_t* points = &yz_[g].points[step * kStep];
        const auto to = [&](std::size_t e)
                            CAUSENT_LAMBDA { return max(Some::all(distances[e]), x(points[e])); };
        double* const best = best_.data() + walk * k;
#pragma GCC unroll 8
        for (std::size_t e = 0; e < kStep; e += 4)
          merge(best, k, to(e), to(e + 1), to(e + 2), to(e + 3));
        const Some last = Some::load(best + (k - 1) * Some::kLanes);
        last.store(kth(block, 0) + walk);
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

  // Inlined, it has its counts kept in memory.
  __attribute__((noinline)) void add_values(std::size_t block, std::size_t g, double* sums) {
    const Formula formula = job_.formula;
    const auto x = in_x<Lanes>(block * kLanes, g);
    const Distances& in = in_[g];
    const Shells &yz = yz_[g], &z = z_[g];
    const double* distance = kth(block, g);
    double closed[kLanes];
    for (std::size_t l = 0; l < kLanes; ++l) closed[l] = formula.closed(distance[l]);
    const Lanes radius = listed(closed, g);
    Lanes x_radius = radius, z_radius = radius;
    std::int64_t n_yz[kLanes];
    if (formula.algorithm == KsgAlgorithm::kTwo) {
      const std::size_t end = yz.end(largest(radius));
      Lanes y_radius = x_radius = z_radius = Lanes{};
      for (std::size_t e = 0; e < end; ++e) {
        const std::uint32_t point = yz.points[e];
        const Flags among = max(Lanes::all(yz.distances[e]), x(point)) <= radius;
        x_radius = max(x_radius, where(among, x(point), Lanes{}));
        y_radius = max(y_radius, where(among, Lanes::all(in.y[point]), Lanes{}));
        z_radius = max(z_radius, where(among, Lanes::all(in.z[point]), Lanes{}));
      }
      Flags counts{};
      for (std::size_t e = 0; e < end; ++e) {
        counts = counts - ((Lanes::all(in.y[yz.points[e]]) <= y_radius) &
                           (Lanes::all(in.z[yz.points[e]]) <= z_radius));
      }
      counts.store(n_yz);
    } else {
      for (std::size_t l = 0; l < kLanes; ++l) n_yz[l] = yz.count(closed[l]);
    }
    Flags n_z{}, n_xz{};
    for (std::size_t e = 0, end = job_.radii ? 0 : z.end(largest(z_radius)); e < end; ++e) {
      const Flags inside = Lanes::all(z.distances[e]) <= z_radius;
      n_z = n_z - inside;
      n_xz = n_xz - (inside & (x(z.points[e]) <= x_radius));
    }
    for (std::size_t l = 0, lane = block * kLanes; l < kLanes; ++l, ++lane) {
      if (distance[l] <= yz.cap) {
        sums[lane] += formula(distance[l], n_z[l], n_xz[l], n_yz[l]);
      } else {
        const Outlier outlier(job_, in, lane);
        const double exact = outlier.kth_distance(distance[l], best_.data());
        sums[lane] += outlier.value(exact);
        closed[l] = formula.closed(exact);
      }
      if (job_.radii) job_.radii[lane * job_.n + in.point] = closed[l];
    }
  }

  const BatchJob& job_;
  std::vector<Distances> in_;
  Shells z_[kGroup], yz_[kGroup];
  Aligned kth_, best_;
  std::vector<std::uint32_t> scratch_;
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
