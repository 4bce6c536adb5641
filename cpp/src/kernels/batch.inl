// I(X; Y | Z) for many X, one a lane. A point's neighbours in (Y, Z) and in Z are listed once, by
// distance, and every lane walks the same two lists.

/// The points within `cap` of a query, sorted into coarse buckets of distance.
template <class T>
class Shells {
 public:
  struct Entry {
    T distance;
    std::uint32_t point;
  };

  void fill(const T* distances, std::size_t padded, T new_cap, std::vector<Entry>& scratch) {
    using P = Pack<T, BatchJob<T>::kLanes>;
    cap = new_cap;
    scale_ = std::min(T(kBuckets) / cap, std::numeric_limits<T>::max());
    Entry* last = scratch.data();
    for (std::size_t i = 0; i < padded; i += BatchJob<T>::kLanes) {
      if (!any(P::load(distances + i) <= P::all(cap))) continue;
#pragma GCC unroll 16
      for (std::size_t j = i; j < i + BatchJob<T>::kLanes; ++j) {
        *last = {distances[j], static_cast<std::uint32_t>(j)};
        last += distances[j] <= new_cap;
      }
    }
    const auto size = static_cast<std::size_t>(last - scratch.data());
    if (entries.size() < size) entries.resize(size);
    std::uint32_t next[kBuckets + 2] = {};
    for (const Entry* e = scratch.data(); e != last; ++e) ++next[bucket(e->distance) + 1];
    for (std::size_t b = 0; b <= kBuckets; ++b) ends_[b] = next[b + 1] += next[b];
    for (const Entry* e = scratch.data(); e != last; ++e) entries[next[bucket(e->distance)]++] = *e;
  }

  /// Every listed point nearer than `radius` comes before this entry.
  CAUSENT_INLINE std::size_t end(T radius) const { return ends_[bucket(std::min(radius, cap))]; }

  T cap = 0;
  std::vector<Entry> entries;

 private:
  static constexpr std::size_t kBuckets = 64;
  CAUSENT_INLINE std::int32_t bucket(T distance) const {
    return static_cast<std::int32_t>(distance * scale_);
  }

  T scale_ = 0;
  std::uint32_t ends_[kBuckets + 1] = {};
};

/// kK and kWidth fix k and X's width at compile time; 0 leaves them to the job.
template <class T, std::size_t kK, std::size_t kWidth>
class BatchSearch {
  static constexpr std::size_t kLanes = BatchJob<T>::kLanes;
  using P = Pack<T, kLanes>;
  using Counts = typename P::Mask;

 public:
  /// Points are taken this many at a time, so that a block of lanes stays in cache for them all.
  static constexpr std::size_t kGroup = 8;

  explicit BatchSearch(const BatchJob<T>& job)
      : job_(job),
        in_z_(kGroup * job.padded),
        in_yz_(kGroup * job.padded),
        radii_(kGroup * job.blocks * kLanes),
        best_(job.k * kLanes),
        scratch_(job.padded + 1) {}

  void run(std::size_t first, std::size_t size, double* sums) {
    for (std::size_t g = 0; g < size; ++g) {
      measure(first + g, g);
      yz_[g].fill(&in_yz_[g * job_.padded], job_.padded, std::min(guess_, span_[g]), scratch_);
    }
    T widest[kGroup] = {};
    for (std::size_t block = 0; block < job_.blocks; ++block) {
      for (std::size_t g = 0; g < size; ++g) {
        P radius = kth_distance(block, first + g, yz_[g]);
        while (largest(radius) > yz_[g].cap && yz_[g].cap < span_[g]) {
          const T wider = std::min(T(1.5) * std::min(largest(radius), span_[g]), span_[g]);
          yz_[g].fill(&in_yz_[g * job_.padded], job_.padded, wider, scratch_);
          radius = kth_distance(block, first + g, yz_[g]);
        }
        radius.store(&radii_[(block * kGroup + g) * kLanes]);
        widest[g] = std::max(widest[g], largest(radius));
      }
    }
    guess_ = T(1.1) * *std::max_element(widest, widest + size);
    for (std::size_t g = 0; g < size; ++g) {
      z_[g].fill(&in_z_[g * job_.padded], job_.padded, widest[g], scratch_);
    }
    for (std::size_t block = 0; block < job_.blocks; ++block) {
      for (std::size_t g = 0; g < size; ++g)
        add_digammas(block, first + g, g, sums + block * kLanes);
    }
  }

 private:
  /// Distances from point i to every point; infinite to those that may not be its neighbours.
  void measure(std::size_t i, std::size_t g) {
    T* in_z = &in_z_[g * job_.padded];
    T* in_yz = &in_yz_[g * job_.padded];
    const T* zy = job_.zy;
    const std::size_t padded = job_.padded, z_width = job_.z_width, width = z_width + job_.y_width;
    P span{};
    for (std::size_t j = 0; j < padded; j += kLanes) {
      P distance{};
      for (std::size_t c = 0; c < width; ++c) {
        if (c == z_width) distance.store(in_z + j);
        distance = max(distance, apart(P::load(zy + c * padded + j), P::all(zy[c * padded + i])));
      }
      distance.store(in_yz + j);
      span = max(span, where(distance < P::all(kInfinity), distance, P{}));
    }
    span_[g] = largest(span);
    in_z[i] = in_yz[i] = kInfinity;
    const auto [times, window] = job_.exclusion;
    for (std::size_t j = 0; window > 0 && j < job_.n; ++j) {
      if (std::abs(times[j] - times[i]) <= window) in_z[j] = in_yz[j] = kInfinity;
    }
  }

  /// A function from an entry to its distance from point i, once X is taken in too.
  CAUSENT_INLINE auto with_x(std::size_t block, std::size_t i) const {
    const std::size_t stride = (kWidth ? kWidth : job_.x_width) * kLanes;
    const T* x = job_.x + block * job_.n * stride;
    const P own = P::load(x + i * stride);
    return [=](const typename Shells<T>::Entry& entry) CAUSENT_LAMBDA {
      const T* other = x + entry.point * stride;
      P distance = max(P::all(entry.distance), apart(P::load(other), own));
      for (std::size_t c = kLanes; kWidth != 1 && c < stride; c += kLanes) {
        distance = max(distance, apart(P::load(other + c), P::load(x + i * stride + c)));
      }
      return distance;
    };
  }

  P kth_distance(std::size_t block, std::size_t i, const Shells<T>& shells) {
    const auto joint = with_x(block, i);
    const std::size_t k = kK ? kK : job_.k;
    T fixed[(kK ? kK : 1) * kLanes];
    T* const best = kK ? fixed : best_.data();
    for (std::size_t j = 0; j < k; ++j) P::all(kInfinity).store(best + j * kLanes);
    const auto* entries = shells.entries.data();
    P kth = P::all(kInfinity);
    for (std::size_t at = 0, end; at < (end = shells.end(largest(kth)));) {
      for (end = std::min(end, at + 16 + at / 2); at < end; ++at) {
        P distance = joint(entries[at]);
        if (!kK && !any(distance < kth)) continue;
#pragma GCC unroll 4
        for (std::size_t j = 0; j < k; ++j) {
          const P held = P::load(best + j * kLanes);
          kth = min(held, distance);
          kth.store(best + j * kLanes);
          distance = max(held, distance);
        }
      }
    }
    return kth;
  }

  void add_digammas(std::size_t block, std::size_t i, std::size_t g, double* sums) const {
    const auto joint = with_x(block, i);
    const P radius = P::load(&radii_[(block * kGroup + g) * kLanes]);
    const T widest = largest(radius);
    Counts n_z{}, n_xz{}, n_yz{};
    for (auto *e = z_[g].entries.data(), *end = e + z_[g].end(widest); e != end; ++e) {
      n_z = n_z - (P::all(e->distance) < radius);
      n_xz = n_xz - (joint(*e) < radius);
    }
    for (auto *e = yz_[g].entries.data(), *end = e + yz_[g].end(widest); e != end; ++e) {
      n_yz = n_yz - (P::all(e->distance) < radius);
    }
    const double* psi = job_.digamma + 1;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      sums[lane] += radius[lane] > 0 ? psi[n_z[lane]] - psi[n_xz[lane]] - psi[n_yz[lane]] : NAN;
    }
  }

  static constexpr T kInfinity = std::numeric_limits<T>::infinity();

  const BatchJob<T>& job_;
  std::vector<T> in_z_, in_yz_, radii_, best_;
  std::vector<typename Shells<T>::Entry> scratch_;
  Shells<T> z_[kGroup], yz_[kGroup];
  T span_[kGroup] = {};  ///< the distance to the farthest point
  T guess_ = kInfinity;  ///< how far the next lists should reach, going by the last
};

template <class Search, class T>
void run_groups(const BatchJob<T>& job, std::size_t begin, std::size_t end, double* sums) {
  Search search(job);
  for (std::size_t i = begin; i < end; i += Search::kGroup) {
    search.run(i, std::min(Search::kGroup, end - i), sums);
  }
}

template <class T>
void batch(const BatchJob<T>& job, std::size_t begin, std::size_t end, double* sums) {
  if (job.k == 4 && job.x_width == 1)
    return run_groups<BatchSearch<T, 4, 1>>(job, begin, end, sums);
  run_groups<BatchSearch<T, 0, 0>>(job, begin, end, sums);
}
