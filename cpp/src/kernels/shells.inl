// A query's neighbours, listed in rough order of distance.

/// The points within `cap` of a query, sorted into coarse buckets of distance.
class Shells {
 public:
  /// The lists are padded to whole steps with infinitely distant points.
  static constexpr std::size_t kStep = 16;

  /// Room for `fill` to work in, for one more than all points.
  struct Scratch {
    explicit Scratch(std::size_t size)
        : points(new std::uint32_t[size]), buckets(new std::uint32_t[size]) {}
    std::unique_ptr<std::uint32_t[]> points, buckets;
  };

  void fill(const double* to_all, const std::vector<std::uint32_t>& runs, double new_cap,
            const Scratch& scratch) {
    std::uint32_t *const near = scratch.points.get(), *const buckets = scratch.buckets.get();
    std::size_t size = 0;
    for (const std::uint32_t first : runs) {
      staged(
          Run::kLanes, [&](std::size_t j) { return to_all[first + j] <= new_cap; },
          [&](std::size_t j, bool inside) {
            near[size] = static_cast<std::uint32_t>(first + j), size += inside;
          });
    }
    for (std::size_t j = 0; j < size; ++j) buckets[j] = magnitude(to_all[near[j]]);
    std::uint32_t least = magnitude(cap = new_cap), most = 0;
    for (std::size_t j = 0; j < size; ++j) {
      least = std::min(least, buckets[j]);
      most = std::max(most, buckets[j]);
    }
    const std::uint32_t range = std::max(least, most) - least;
    const auto used = static_cast<std::uint32_t>(std::min<std::size_t>(size / 2 + 1, kBuckets));
    const Scale scale = scale_ = {least, range, (used << 24) / (range + 1)};
    for (std::size_t j = 0; j < size; ++j) buckets[j] = scale(buckets[j]);

    points.resize(size + kStep);
    distances.resize(size + kStep);
    std::fill_n(starts_, used + 1, 0);
    std::uint32_t* const places = buckets;
    place_by_cell(places, points.data(), size, starts_, used + 1);
    scatter(size, points.data(), places, [&](std::size_t j) { return near[j]; });
    for (std::size_t j = 0; j < size; ++j) distances[j] = to_all[points[j]];
    std::fill_n(&distances[size], kStep, HUGE_VAL);

    beyond.resize(size / kStep + 1);
    double nearest = HUGE_VAL;
    for (std::size_t step = beyond.size(); step-- > 0;) {
      beyond[step] = nearest;
      nearest = std::min(nearest, smallest(Pack<double, kStep>::load(&distances[step * kStep])));
    }
  }

  /// Every point before this entry is nearer than `radius`.
  CAUSENT_INLINE std::size_t begin(double radius) const { return starts_[bucket(radius)]; }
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
  static constexpr std::uint32_t kBuckets = 255;
  static CAUSENT_INLINE std::uint32_t magnitude(double distance) {
    std::uint64_t bits;
    std::memcpy(&bits, &distance, sizeof bits);
    return static_cast<std::uint32_t>(bits >> 42);
  }
  /// A function from a magnitude to its bucket.
  struct Scale {
    CAUSENT_INLINE std::uint32_t operator()(std::uint32_t of) const {
      return lesser(greater(of, least) - least, range) * factor >> 24;
    }
    std::uint32_t least, range, factor;
  };
  CAUSENT_INLINE std::uint32_t bucket(double distance) const { return scale_(magnitude(distance)); }

  Scale scale_{};
  std::uint32_t starts_[kBuckets + 1] = {};
};
