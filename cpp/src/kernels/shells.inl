// A query's neighbours, listed in rough order of distance.

/// The points within `cap` of a query, sorted into coarse buckets of distance.
class Shells {
 public:
  /// The lists are padded to whole steps with infinitely distant points.
  static constexpr std::size_t kStep = 24;

  /// `scratch` has room for one more than all points.
  void fill(const double* to_all, std::size_t padded, double new_cap, std::uint32_t* scratch) {
    std::size_t size = 0;
    for (std::size_t i = 0; i < padded; i += kPacket) {
      if (!any(Lanes::load(to_all + i) <= Lanes::all(new_cap))) continue;
#pragma GCC unroll 16
      for (std::size_t j = i; j < i + kPacket; ++j) {
        scratch[size] = static_cast<std::uint32_t>(j);
        size += to_all[j] <= new_cap;
      }
    }
    std::uint64_t least = magnitude(cap = new_cap), most = 0;
    for (std::size_t j = 0; j < size; ++j) {
      least = std::min(least, magnitude(to_all[scratch[j]]));
      most = std::max(most, magnitude(to_all[scratch[j]]));
    }
    least_ = least;
    range_ = std::max(least, most) - least;
    scale_ = (kBuckets << 32) / (range_ + 1);

    const auto own = [&](std::size_t j) CAUSENT_LAMBDA {
      return (magnitude(to_all[scratch[j]]) - least) * scale_ >> 32;
    };
    std::fill_n(starts_, kBuckets + 2, 0);
    for (std::size_t j = 0; j < size; ++j) ++starts_[own(j) + 2];
    std::partial_sum(starts_, starts_ + kBuckets + 2, starts_);
    points.resize(size + kStep);
    for (std::size_t j = 0; j < size; ++j) points[starts_[own(j) + 1]++] = scratch[j];
    distances.resize(size + kStep);
    for (std::size_t j = 0; j < size; ++j) distances[j] = to_all[points[j]];
    std::fill_n(&distances[size], kStep, HUGE_VAL);

    beyond.resize(size / kStep + 1);
    double nearest = HUGE_VAL;
    for (std::size_t step = beyond.size(); step-- > 0;) {
      beyond[step] = nearest;
      nearest = std::min(nearest, smallest(Pack<double, kStep>::load(&distances[step * kStep])));
    }
  }

  /// Every listed point nearer than `radius` comes before this entry.
  CAUSENT_INLINE std::size_t end(double radius) const { return starts_[bucket(radius) + 1]; }

  /// The number of listed points at most `radius` away.
  CAUSENT_INLINE std::int64_t count(double radius) const {
    const std::uint32_t* start = starts_ + bucket(radius);
    std::size_t inside = start[0], at = inside;
    do {
      inside += count_set(Lanes::load(&distances[at]) <= Lanes::all(radius));
    } while ((at += kPacket) < start[1]);
    return static_cast<std::int64_t>(inside);
  }

  double cap = 0;
  std::vector<double> distances;
  std::vector<std::uint32_t> points;
  std::vector<double> beyond;  ///< the least distance after each step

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
    return std::min(std::max(magnitude(distance), least_) - least_, range_) * scale_ >> 32;
  }

  std::uint64_t least_ = 0, range_ = 0, scale_ = 0;
  std::uint32_t starts_[kBuckets + 2] = {};
};
