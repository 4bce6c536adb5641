// Among a point's neighbours in Z, how many are near it in X, in Y, and in both. Surrogates of Y
// fill the lanes, and all sources share the neighbours and Y's comparisons.

using Bytes = Pack<std::uint8_t, CoincidenceJob::kLanes>;

CAUSENT_INLINE std::uint32_t lane_bits(const Bytes& mask) {
  std::uint32_t bits = 0;
  for (std::size_t i = 0; i < Bytes::kParts; ++i)
    bits |= byte_bits(mask.parts[i]) << i * Bytes::kWidth;
  return bits;
}

class CoincidenceCounter {
  static constexpr std::size_t kLanes = CoincidenceJob::kLanes;
  static constexpr std::size_t kMost = CoincidenceJob::kMostNeighbours;

 public:
  CoincidenceCounter(const CoincidenceJob& job, std::size_t cell_begin, std::size_t cell_end)
      : job_(job),
        cell_(cell_begin),
        size_(cell_end - cell_begin),
        m_(std::min(job.neighbours, size_ - 1)),
        distances_(round_up(size_, kLanes)),
        y_near_(kMost * job.y_lanes),
        y_count_(job.y_lanes),
        x_near_(2 * kMost / 8 * job.x_lanes) {}

  void run(std::size_t i, std::int32_t* sums) {
    find_neighbours(i);
    compare_y(i);
    compare_x(i);
    for (std::size_t source = 0; source < job_.sources; ++source) {
      if (job_.x[i * job_.x_width * job_.x_lanes + source] == 0) continue;
      for (std::size_t scale = 0; scale < 2; ++scale) {
        add(source, scale, sums + (source * 2 + scale) * job_.y_lanes);
      }
    }
  }

 private:
  /// The m nearest in Z. Among equally distant points, those that follow i in the tree's order.
  void find_neighbours(std::size_t i) {
    const std::size_t padded = distances_.size();
    std::uint8_t* const distances = distances_.data();
    std::fill(distances, distances + padded, 0);
    for (std::size_t c = 0; c < job_.z_width; ++c) {
      const std::uint8_t* z = job_.z + c * job_.padded + cell_;
      const Bytes own = Bytes::all(z[i - cell_]);
      for (std::size_t j = 0; j < padded; j += kLanes) {
        max(Bytes::load(distances + j), apart(Bytes::load(z + j), own)).store(distances + j);
      }
    }
    std::fill(distances + size_, distances + padded, 255);
    distances[i - cell_] = 255;

    const auto below = [&](std::size_t j, unsigned radius) CAUSENT_LAMBDA {
      return lane_bits(Bytes::load(distances + j) <= Bytes::all(radius - 1));
    };
    unsigned radius = 0;  // the largest with at most m points strictly inside
    for (unsigned step = 128; step > 0; step /= 2) {
      std::size_t inside = 0;
      for (std::size_t j = 0; j < padded; j += kLanes)
        inside += __builtin_popcount(below(j, radius + step));
      radius += inside <= m_ ? step : 0;
    }
    std::size_t found = 0;
    const auto take = [&](std::size_t j, std::uint32_t bits) CAUSENT_LAMBDA {
      for (; bits != 0 && found < m_; bits &= bits - 1) {
        neighbours_[found++] = cell_ + j + __builtin_ctz(bits);
      }
    };
    for (std::size_t j = 0; radius > 0 && j < padded; j += kLanes) take(j, below(j, radius));
    for (std::size_t j = (i - cell_) / kLanes * kLanes; found < m_; j = (j + kLanes) % padded) {
      take(j, lane_bits(Bytes::load(distances + j) == Bytes::all(radius)));
    }
  }

  static CAUSENT_INLINE Bytes between(const std::uint8_t* own, const std::uint8_t* other,
                                      std::size_t width, std::size_t lanes) {
    Bytes distance = apart(Bytes::load(own), Bytes::load(other));
    for (std::size_t c = lanes; c < width * lanes; c += lanes) {
      distance = max(distance, apart(Bytes::load(own + c), Bytes::load(other + c)));
    }
    return distance;
  }

  void compare_y(std::size_t i) {
    const std::size_t width = job_.y_width, lanes = job_.y_lanes, m = m_;
    const Bytes window = Bytes::all(job_.y_window);
    for (std::size_t lane = 0; lane < lanes; lane += kLanes) {
      const std::uint8_t* y = job_.y + lane;
      std::uint8_t* out = &y_near_[lane * kMost];
      Bytes count{};
      for (std::size_t j = 0; j < m; ++j) {
        const Bytes near = between(y + i * width * lanes, y + neighbours_[j] * width * lanes, width,
                                   lanes) <= window;
        near.store(out + j * kLanes);
        count = count - near;
      }
      count.store(&y_count_[lane]);
    }
  }

  /// Packs the comparisons of eight neighbours into each source's byte.
  void compare_x(std::size_t i) {
    const std::size_t width = job_.x_width, lanes = job_.x_lanes;
    const Bytes windows[2] = {Bytes::all(job_.x_windows[0]), Bytes::all(job_.x_windows[1])};
    for (std::size_t lane = 0; lane < lanes; lane += kLanes) {
      const std::uint8_t* x = job_.x + lane;
      for (std::size_t first = 0; first < m_; first += 8) {
        Bytes bits[2] = {};
        for (std::size_t j = std::min(first + 8, m_); j-- > first;) {
          const std::uint8_t* other = x + neighbours_[j] * width * lanes;
          const Bytes distance =
              between(x + i * width * lanes, other, width, lanes) | (Bytes::load(other) == Bytes{});
          for (std::size_t s = 0; s < 2; ++s)
            bits[s] = bits[s] + bits[s] - (distance <= windows[s]);
        }
        for (std::size_t s = 0; s < 2; ++s)
          bits[s].store(&x_near_[(s * kMost + first) / 8 * lanes + lane]);
      }
    }
  }

  /// Adds m n_xy - n_x n_y, which is m^2 times the covariance of being near in X and in Y.
  CAUSENT_INLINE void add(std::size_t source, std::size_t scale,
                          std::int32_t* __restrict sums) const {
    const std::uint8_t* bytes = &x_near_[scale * kMost / 8 * job_.x_lanes + source];
    std::uint32_t offsets[kMost];
    std::size_t n_x = 0;
    for (std::size_t word = 0; word * 64 < m_; ++word) {
      std::uint64_t bits = 0;
      for (std::size_t b = 0; b < 8; ++b)
        bits |= std::uint64_t{bytes[(word * 8 + b) * job_.x_lanes]} << 8 * b;
      for (; bits != 0; bits &= bits - 1)
        offsets[n_x++] = (word * 64 + __builtin_ctzll(bits)) * kLanes;
    }
    // The surrogates come in pairs of packs.
    for (std::size_t lane = 0; lane < job_.y_lanes; lane += 2 * kLanes) {
      const std::uint8_t* near = &y_near_[lane * kMost];
      Bytes low{}, high{};
      for (std::size_t j = 0; j < n_x; ++j) {
        low = low - Bytes::load(near + offsets[j]);
        high = high - Bytes::load(near + kMost * kLanes + offsets[j]);
      }
      std::uint8_t n_xy[2 * kLanes];
      low.store(n_xy);
      high.store(n_xy + kLanes);
      const std::uint8_t* n_y = &y_count_[lane];
      const auto m = static_cast<std::uint16_t>(m_), near_x = static_cast<std::uint16_t>(n_x);
      for (std::size_t l = 0; l < 2 * kLanes; ++l) {
        sums[lane + l] += static_cast<std::int16_t>(m * n_xy[l] - near_x * n_y[l]);
      }
    }
  }

  const CoincidenceJob& job_;
  std::size_t cell_, size_, m_;
  std::vector<std::uint8_t> distances_, y_near_, y_count_, x_near_;
  std::size_t neighbours_[kMost] = {};
};

void coincide(const CoincidenceJob& job, std::size_t cell_begin, std::size_t cell_end,
              std::size_t begin, std::size_t end, std::int32_t* sums) {
  CoincidenceCounter counter(job, cell_begin, cell_end);
  for (std::size_t i = begin; i < end; ++i) counter.run(i, sums);
}
