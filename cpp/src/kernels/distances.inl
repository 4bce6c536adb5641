// One point's distances to the others, in the spaces that all lanes of a batch share.

/// Adjacent points, enough of them to share the cost of a loop over columns.
using Run = Pack<double, 4 * Lanes::kWidth>;
static_assert(BatchJob::kRun % Run::kLanes == 0);

/// Inserts a value among the `count` least so far, which are in order, and drops the last.
CAUSENT_INLINE void keep_least(double* least, std::size_t count, double value) {
  for (std::size_t j = 0; j < count; ++j)
    value = greater(std::exchange(least[j], lesser(least[j], value)), value);
}

CAUSENT_INLINE Run run_of(BatchJob::Table table, std::size_t column, std::size_t first) {
  return Run::load(table.values + column * table.padded + first);
}

/// The point that distances are from.
struct Origin {
  struct Lengths {
    Run y, z;
  };

  /// To a run of a table's rows. In Z they are infinite within the Theiler window.
  template <Norm kNorm>
  CAUSENT_INLINE Lengths to(BatchJob::Table table, std::size_t first) const {
    const auto side = [&](std::size_t c)
                          CAUSENT_LAMBDA { return apart(run_of(table, c, first), own(c)); };
    Lengths result = lengths<kNorm>(side);
    if (window > 0)
      result.z = where(side(z_width + y_width) <= Run::all(window), Run::all(HUGE_VAL), result.z);
    return result;
  }
  /// To a run of boxes. Rounding keeps the order, so no point in a box comes out nearer.
  template <Norm kNorm>
  CAUSENT_INLINE Lengths to(BatchJob::Table low, BatchJob::Table high, std::size_t first) const {
    return lengths<kNorm>([&](std::size_t c) CAUSENT_LAMBDA {
      return max(max(run_of(low, c, first) - own(c), own(c) - run_of(high, c, first)), Run{});
    });
  }

  CAUSENT_INLINE Run own(std::size_t c) const { return Run::all(zy.values[c * zy.padded + point]); }
  template <Norm kNorm, class Side>
  CAUSENT_INLINE Lengths lengths(Side side) const {
    return {length<kNorm>(z_width, z_width + y_width, side),
            z_width > 0 ? length<kNorm>(0, z_width, side) : Run{}};
  }

  BatchJob::Table zy;
  std::size_t point, z_width, y_width;
  double window;
};

/// The distances are measured a run at a time, as far out as they are needed. In Z and in (Y, Z),
/// they are infinite to the points that may not be its neighbours.
class Distances {
 public:
  explicit Distances(const BatchJob& job) : job_(job), values_(3 * job.padded + job.low.padded) {
    yz = values_.data();
    z = job.radii ? yz : yz + job.padded;
    y = job.formula.algorithm == KsgAlgorithm::kTwo ? yz + 2 * job.padded : yz;
    gaps_ = yz + 3 * job.padded;
    runs.reserve(job.padded / Run::kLanes);
  }

  /// Starts anew from point i. Returns a finite distance in (Y, Z) for its list to end at.
  double start(std::size_t i) {
    point = i;
    runs.clear();
    reached_ = -1;
    const Origin from = origin();
    double least[BatchJob::kListed];
    std::fill_n(least, BatchJob::kListed, std::numeric_limits<double>::max());
    with_own_norm([&](auto norm) {
      for (std::size_t j = 0; j < job_.low.padded; j += Run::kLanes) {
        const auto [in_y, in_z] = from.to<norm.value>(job_.low, job_.high, j);
        (job_.radii ? max(in_y, in_z) : in_z).store(gaps_ + j);
      }
      for (std::size_t j = 0; j < job_.landmarks.padded; j += Run::kLanes) {
        const auto [in_y, in_z] = from.to<norm.value>(job_.landmarks, j);
        const Run distances = max(in_y, in_z);
        if (!any(distances < Run::all(least[BatchJob::kListed - 1]))) continue;
        double each[Run::kLanes];
        distances.store(each);
        for (const double one : each) keep_least(least, BatchJob::kListed, one);
      }
    });
    return least[BatchJob::kListed - 1];
  }

  /// Measures at least the points that `z` has within `radius`, and so those that `yz` has.
  void reach(double radius) {
    if (radius <= reached_) return;
    const std::size_t done = runs.size(), all = job_.padded / Run::kLanes;
    std::size_t size = done;
    runs.resize(all + 1);
    staged(
        all,
        [&](std::size_t r) {
          const double gap = gaps_[r * Run::kLanes / BatchJob::kRun];
          return (reached_ < gap) & (gap <= radius);
        },
        [&, to = runs.data()](std::size_t r, bool is_new) {
          to[size] = static_cast<std::uint32_t>(r * Run::kLanes);
          size += is_new;
        });
    runs.resize(size);
    reached_ = radius;
    with_own_norm([&](auto norm) { measure<norm.value>(done); });
    z[point] = yz[point] = HUGE_VAL;
  }

  std::size_t point = 0;
  std::vector<std::uint32_t> runs;  ///< where each measured one starts
  /// `z` and `y` are the same as `yz`, unless the job needs them apart.
  double *yz, *z, *y;

 private:
  template <class Task>
  CAUSENT_INLINE void with_own_norm(Task task) const {
    with_norm({{job_.z_width, job_.y_width}, job_.p}, task);
  }
  /// A copy, which stays in registers while distances are stored.
  CAUSENT_INLINE Origin origin() const {
    return {job_.zy, point, job_.z_width, job_.y_width, job_.window};
  }

  /// Measures the runs after the first `done`.
  template <Norm kNorm>
  void measure(std::size_t done) {
    const Origin from = origin();
    double *const to_y = y, *const to_z = z, *const to_yz = yz;
    for (auto run = runs.begin() + done, end = runs.end(); run != end; ++run) {
      const std::size_t j = *run;
      const auto [in_y, in_z] = from.to<kNorm>(from.zy, j);
      if (to_y != to_yz) in_y.store(to_y + j);
      if (to_z != to_yz) in_z.store(to_z + j);
      max(in_y, in_z).store(to_yz + j);
    }
  }

  const BatchJob& job_;
  Aligned values_;
  double* gaps_;  ///< for each run, no more than the least of its distances in `z`
  double reached_ = -1;
};
