// One point in one lane of a batch, where X is so outlying that the point's neighbours lie beyond
// its list. A pass over the points around it, a run at a time, costs less than a longer list for
// all lanes.

/// A point's neighbours in Z, (X, Z) and (Y, Z).
struct Marginals {
  std::int64_t z, xz, yz;
};

class Outlier {
 public:
  Outlier(const BatchJob& job, Distances& distances, std::size_t lane)
      : job_(job), in_(distances), x_(job.x_by_lane + lane * job.x_width * job.padded) {}

  /// The k-th distance, which is `bound` at most. `best` has room for k numbers.
  double kth_distance(double bound, double* best) const {
    const std::size_t k = job_.formula.k;
    std::fill_n(best, k, bound);
    in_.reach(bound);
    for (const std::size_t j : in_.runs) {
      if (!any(Run::load(in_.yz + j) < Run::all(bound))) continue;
      const Run distance = max(in_x(j), Run::load(in_.yz + j));
      if (!any(distance < Run::all(bound))) continue;
      double each[Run::kLanes], nearer[Run::kLanes];
      distance.store(each);
      std::size_t count = 0;
      staged(
          Run::kLanes, [&](std::size_t l) { return each[l]; },
          [&](std::size_t, double one) { nearer[count] = one, count += one < bound; });
      while (count > 0) keep_least(best, k, nearer[--count]);
      bound = best[k - 1];
    }
    return bound;
  }

  /// The counts for the closed radius of that distance.
  Marginals counts(double closed) const {
    const Run radius = Run::all(closed);
    Run x_radius = radius, y_radius = radius, z_radius = radius;
    if (job_.formula.algorithm == KsgAlgorithm::kTwo) {
      x_radius = y_radius = z_radius = Run{};
      for (const std::size_t j : in_.runs) {
        const auto among = max(in_x(j), Run::load(in_.yz + j)) <= radius;
        if (!any(among)) continue;
        x_radius = max(x_radius, where(among, in_x(j), Run{}));
        y_radius = max(y_radius, where(among, Run::load(in_.y + j), Run{}));
        z_radius = max(z_radius, where(among, Run::load(in_.z + j), Run{}));
      }
      for (Run* one : {&x_radius, &y_radius, &z_radius}) *one = Run::all(largest(*one));
    }
    const auto count = [&](auto inside) CAUSENT_LAMBDA {
      Run::Mask counts{};
      for (const std::size_t j : in_.runs)
        counts = counts - inside(j, Run::load(in_.z + j) <= z_radius);
      return total(counts);
    };
    const std::int64_t n_z = count([](std::size_t, auto in_z) CAUSENT_LAMBDA { return in_z; });
    if (job_.radii) return {0, 0, n_z};  // `z` holds (Y, Z)
    return {n_z, count([&](std::size_t j, auto in_z) CAUSENT_LAMBDA {
              return in_z & (in_x(j) <= x_radius);
            }),
            count([&](std::size_t j, auto in_z)
                      CAUSENT_LAMBDA { return in_z & (Run::load(in_.y + j) <= y_radius); })};
  }

 private:
  CAUSENT_INLINE Run in_x(std::size_t j) const {
    return length<Norm::kMax>(0, job_.x_width, [&](std::size_t c) CAUSENT_LAMBDA {
      const double* column = x_ + c * job_.padded;
      return apart(Run::load(column + j), Run::all(column[in_.point]));
    });
  }

  const BatchJob& job_;
  Distances& in_;
  const double* x_;
};
