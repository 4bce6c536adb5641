// I(X; Y | Z) for many X, one a lane. A point's neighbours in (Y, Z) and in Z are listed once, by
// distance, and every lane walks the same two lists.

/// The points within `cap` of a query, sorted into coarse buckets of distance.
class Shells {
 public:
  struct Entry {
    double distance;
    std::uint32_t point;
  };

  void fill(const double* distances, std::size_t padded, double new_cap,
            std::vector<Entry>& scratch) {
    cap = new_cap;
    Entry* last = scratch.data();
    for (std::size_t i = 0; i < padded; i += BatchJob::kLanes) {
      if (!any(Lanes::load(distances + i) <= Lanes::all(cap))) continue;
#pragma GCC unroll 16
      for (std::size_t j = i; j < i + BatchJob::kLanes; ++j) {
        *last = {distances[j], static_cast<std::uint32_t>(j)};
        last += distances[j] <= new_cap;
      }
    }
    const auto size = static_cast<std::size_t>(last - scratch.data());
    if (entries.size() < size) entries.resize(size);
    least_ = magnitude(cap);
    for (const Entry* e = scratch.data(); e != last; ++e)
      least_ = std::min(least_, magnitude(e->distance));
    scale_ = (kBuckets << 32) / (magnitude(cap) - least_ + 1);
    std::uint32_t next[kBuckets + 2] = {};
    for (const Entry* e = scratch.data(); e != last; ++e) ++next[bucket(e->distance) + 1];
    for (std::size_t b = 0; b <= kBuckets; ++b) ends_[b] = next[b + 1] += next[b];
    for (const Entry* e = scratch.data(); e != last; ++e) entries[next[bucket(e->distance)]++] = *e;
  }

  /// Every listed point nearer than `radius` comes before this entry.
  CAUSENT_INLINE std::size_t end(double radius) const {
    return ends_[bucket(std::min(radius, cap))];
  }

  double cap = 0;
  std::vector<Entry> entries;

 private:
  // Buckets are even in the logarithm, which a double's leading bits give, so that neither heavy
  // tails nor jittered ties crowd one of them.
  static constexpr std::uint64_t kBuckets = 128;
  static CAUSENT_INLINE std::uint64_t magnitude(double distance) {
    std::uint64_t bits;
    std::memcpy(&bits, &distance, sizeof bits);
    return bits >> 32;
  }
  CAUSENT_INLINE std::size_t bucket(double distance) const {
    return (std::max(magnitude(distance), least_) - least_) * scale_ >> 32;
  }

  std::uint64_t least_ = 0, scale_ = 0;
  std::uint32_t ends_[kBuckets + 1] = {};
};

/// kK and kWidth fix k and X's width at compile time; 0 leaves them to the job.
template <std::size_t kK, std::size_t kWidth>
class BatchSearch {
  static constexpr std::size_t kLanes = BatchJob::kLanes;

 public:
  /// Points are taken this many at a time, so that a block of lanes stays in cache for them all.
  static constexpr std::size_t kGroup = 16;

  explicit BatchSearch(const BatchJob& job)
      : job_(job),
        in_z_(kGroup * job.padded),
        in_y_(kGroup * job.padded),
        in_yz_(kGroup * job.padded),
        radii_(kGroup * job.blocks * kLanes),
        best_(job.formula.k * kLanes),
        scratch_(job.padded + 1) {}

  void run(std::size_t first, std::size_t size, double* sums) {
    for (std::size_t g = 0; g < size; ++g) {
      with_norm({{job_.z_width, job_.y_width}, job_.p},
                [&](auto norm) { measure<norm.value>(first + g, g); });
      yz_[g].fill(&in_yz_[g * job_.padded], job_.padded, std::min(guess_, span_[g]), scratch_);
    }
    double widest[kGroup] = {};
    for (std::size_t block = 0; block < job_.blocks; ++block) {
      for (std::size_t g = 0; g < size; ++g) {
        Lanes radius = kth_distance(block, first + g, yz_[g]);
        while (largest(radius) > yz_[g].cap && yz_[g].cap < span_[g]) {
          const double wider = std::min(1.5 * std::min(largest(radius), span_[g]), span_[g]);
          yz_[g].fill(&in_yz_[g * job_.padded], job_.padded, wider, scratch_);
          radius = kth_distance(block, first + g, yz_[g]);
        }
        radius.store(&radii_[(block * kGroup + g) * kLanes]);
        widest[g] = std::max(widest[g], largest(radius));
      }
    }
    guess_ = 1.1 * *std::max_element(widest, widest + size);
    for (std::size_t g = 0; !job_.radii && g < size; ++g) {
      z_[g].fill(&in_z_[g * job_.padded], job_.padded, widest[g], scratch_);
    }
    for (std::size_t block = 0; block < job_.blocks; ++block) {
      for (std::size_t g = 0; g < size; ++g) add_values(block, first + g, g, sums + block * kLanes);
    }
  }

 private:
  /// Distances from point i to every point; infinite to those that may not be its neighbours.
  template <Norm kNorm>
  void measure(std::size_t i, std::size_t g) {
    const std::size_t padded = job_.padded, z_width = job_.z_width, width = z_width + job_.y_width;
    double *in_z = &in_z_[g * padded], *in_y = &in_y_[g * padded], *in_yz = &in_yz_[g * padded];
    const double* zy = job_.zy;
    Lanes span{};
    for (std::size_t j = 0; j < padded; j += kLanes) {
      const auto side = [&](std::size_t c) CAUSENT_LAMBDA {
        return apart(Lanes::load(zy + c * padded + j), Lanes::all(zy[c * padded + i]));
      };
      const Lanes z = z_width ? length<kNorm>(0, z_width, side) : Lanes{},
                  y = length<kNorm>(z_width, width, side);
      const Lanes distance = max(z, y);
      if (!job_.radii) {
        z.store(in_z + j);
        y.store(in_y + j);
      }
      distance.store(in_yz + j);
      span = max(span, where(distance < Lanes::all(kInfinity), distance, Lanes{}));
    }
    span_[g] = largest(span);
    in_z[i] = in_yz[i] = kInfinity;
    const Exclusion exclusion = job_.exclusion;
    for (std::size_t j = 0; exclusion.window > 0 && j < padded; j += kLanes) {
      const Flags out = excluded(exclusion, Lanes::load(exclusion.times + j), i);
      for (double* in : {in_z, in_yz})
        where(out, Lanes::all(kInfinity), Lanes::load(in + j)).store(in + j);
    }
  }

  /// A function from a point to its distance in X from point i.
  CAUSENT_INLINE auto in_x(std::size_t block, std::size_t i) const {
    const std::size_t stride = (kWidth ? kWidth : job_.x_width) * kLanes;
    const double* x = job_.x + block * job_.n * stride;
    const Lanes own = Lanes::load(x + i * stride);
    return [=](std::size_t point) CAUSENT_LAMBDA {
      const double* other = x + point * stride;
      Lanes distance = apart(Lanes::load(other), own);
      for (std::size_t c = kLanes; kWidth != 1 && c < stride; c += kLanes) {
        distance = max(distance, apart(Lanes::load(other + c), Lanes::load(x + i * stride + c)));
      }
      return distance;
    };
  }

  Lanes kth_distance(std::size_t block, std::size_t i, const Shells& shells) {
    const auto x = in_x(block, i);
    const std::size_t k = kK ? kK : job_.formula.k;
    double fixed[(kK ? kK : 1) * kLanes];
    double* const best = kK ? fixed : best_.data();
    for (std::size_t j = 0; j < k; ++j) Lanes::all(kInfinity).store(best + j * kLanes);
    const auto* entries = shells.entries.data();
    Lanes kth = Lanes::all(kInfinity);
    for (std::size_t at = 0, end; at < (end = shells.end(largest(kth)));) {
      for (end = std::min(end, at + 16 + at / 2); at < end; ++at) {
        Lanes distance = max(Lanes::all(entries[at].distance), x(entries[at].point));
        if (!kK && !any(distance < kth)) continue;
#pragma GCC unroll 4
        for (std::size_t j = 0; j < k; ++j) {
          const Lanes held = Lanes::load(best + j * kLanes);
          kth = min(held, distance);
          kth.store(best + j * kLanes);
          distance = max(held, distance);
        }
      }
    }
    return kth;
  }

  void add_values(std::size_t block, std::size_t i, std::size_t g, double* sums) const {
    const auto x = in_x(block, i);
    const double* kth = &radii_[(block * kGroup + g) * kLanes];
    const Shells::Entry *yz = yz_[g].entries.data(),
                        *yz_end = yz + yz_[g].end(largest(Lanes::load(kth)));
    double closed[kLanes];
    for (std::size_t lane = 0; lane < kLanes; ++lane) closed[lane] = job_.formula.closed(kth[lane]);
    const Lanes radius = Lanes::load(closed);
    Lanes x_radius = radius, z_radius = radius;
    Flags n_z{}, n_xz{}, n_yz{};
    if (job_.formula.algorithm == KsgAlgorithm::kTwo) {
      const double *in_z = &in_z_[g * job_.padded], *in_y = &in_y_[g * job_.padded];
      Lanes y_radius = x_radius = z_radius = Lanes{};
      for (auto* e = yz; e != yz_end; ++e) {
        const Flags among = max(Lanes::all(e->distance), x(e->point)) <= radius;
        x_radius = max(x_radius, where(among, x(e->point), Lanes{}));
        y_radius = max(y_radius, where(among, Lanes::all(in_y[e->point]), Lanes{}));
        z_radius = max(z_radius, where(among, Lanes::all(in_z[e->point]), Lanes{}));
      }
      for (auto* e = yz; e != yz_end; ++e) {
        n_yz = n_yz - ((Lanes::all(in_y[e->point]) <= y_radius) &
                       (Lanes::all(in_z[e->point]) <= z_radius));
      }
    } else {
      for (auto* e = yz; e != yz_end; ++e) n_yz = n_yz - (Lanes::all(e->distance) <= radius);
    }
    for (auto *e = z_[g].entries.data(), *end = e + z_[g].end(largest(z_radius)); e != end; ++e) {
      const Flags inside = Lanes::all(e->distance) <= z_radius;
      n_z = n_z - inside;
      n_xz = n_xz - (inside & (x(e->point) <= x_radius));
    }
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      sums[lane] += job_.formula(kth[lane], n_z[lane], n_xz[lane], n_yz[lane]);
      if (job_.radii) job_.radii[(block * kLanes + lane) * job_.n + i] = closed[lane];
    }
  }

  static constexpr double kInfinity = HUGE_VAL;

  const BatchJob& job_;
  std::vector<double> in_z_, in_y_, in_yz_, radii_, best_;
  std::vector<Shells::Entry> scratch_;
  Shells z_[kGroup], yz_[kGroup];
  double span_[kGroup] = {};  ///< the distance to the farthest point
  double guess_ = kInfinity;  ///< how far the next lists should reach, going by the last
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
