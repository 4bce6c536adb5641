// One point's distances to every other, in the spaces that all lanes of a batch share.

/// Adjacent points, enough of them to share the cost of a loop over columns.
using Run = Pack<double, 4 * Lanes::kWidth>;
static_assert(BatchJob::kRun % Run::kLanes == 0);

/// A function from a column to the distances in it, from one point to the run that starts at j.
CAUSENT_INLINE auto sides(const double* columns, std::size_t padded, std::size_t point,
                          std::size_t j) {
  return [=](std::size_t c) CAUSENT_LAMBDA {
    return apart(Run::load(columns + c * padded + j), Run::all(columns[c * padded + point]));
  };
}

/// Inserts a value among the `count` least so far, which are in order, and drops the last.
CAUSENT_INLINE void keep_least(double* least, std::size_t count, double value) {
  for (std::size_t j = 0; j < count; ++j)
    value = greater(std::exchange(least[j], lesser(least[j], value)), value);
}

/// In Z and in (Y, Z), they are infinite to the points that may not be its neighbours.
class Distances {
 public:
  explicit Distances(const BatchJob& job) : job_(job), values_(3 * job.padded) {
    yz = values_.data();
    z = job.radii ? yz : yz + job.padded;
    y = job.formula.algorithm == KsgAlgorithm::kTwo ? yz + 2 * job.padded : yz;
  }

  void measure_from(std::size_t i) {
    point = i;
    with_norm({{job_.z_width, job_.y_width}, job_.p}, [&](auto norm) { measure<norm.value>(i); });
    z[i] = yz[i] = HUGE_VAL;
    const Exclusion exclusion = job_.exclusion;
    for (std::size_t j = 0; exclusion.window > 0 && j < job_.padded; j += kPacket) {
      const Flags out = excluded(exclusion, Lanes::load(exclusion.times + j), i);
      for (double* in : {z, yz})
        where(out, Lanes::all(HUGE_VAL), Lanes::load(in + j)).store(in + j);
    }
  }

  /// A finite distance in (Y, Z) that about `count` points are within, going by an even sample.
  double holding(std::size_t count) const {
    constexpr std::size_t kRank = 8;
    double least[kRank];
    std::fill_n(least, kRank, std::numeric_limits<double>::max());
    for (std::size_t j = 0; j < job_.n; j += count / kRank + 1) keep_least(least, kRank, yz[j]);
    return least[kRank - 1];
  }

  std::size_t point = 0;
  /// `z` and `y` are the same as `yz`, unless the job needs them apart.
  double *yz, *z, *y;

 private:
  template <Norm kNorm>
  void measure(std::size_t i) {
    const std::size_t padded = job_.padded, z_width = job_.z_width, width = z_width + job_.y_width;
    const double* zy = job_.zy;
    double *const in_z = z, *const in_y = y, *const in_yz = yz;
    for (std::size_t j = 0; j < padded; j += Run::kLanes) {
      const auto side = sides(zy, padded, i, j);
      Run distance = length<kNorm>(z_width, width, side);
      if (in_y != in_yz) distance.store(in_y + j);
      if (z_width > 0) {
        const Run given = length<kNorm>(0, z_width, side);
        if (in_z != in_yz) given.store(in_z + j);
        distance = max(distance, given);
      }
      distance.store(in_yz + j);
    }
  }

  const BatchJob& job_;
  Aligned values_;
};
