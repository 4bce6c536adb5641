// One point in one lane of a batch, where X is so outlying that the point's neighbours lie beyond
// its list. A pass over all points, a run at a time, costs less than a longer list for all lanes.

class Outlier {
 public:
  Outlier(const BatchJob& job, const Distances& distances, std::size_t lane)
      : job_(job), in_(distances), x_(job.x_by_lane + lane * job.x_width * job.padded) {}

  /// The k-th distance, which is `bound` at most. `best` has room for k numbers.
  double kth_distance(double bound, double* best) const {
    const std::size_t k = job_.formula.k;
    std::fill_n(best, k, bound);
    // The points next to its own are the nearest in (Y, Z), and lower the bound early.
    const std::size_t own = in_.point / BatchJob::kRun * BatchJob::kRun;
    for (std::size_t at = own; at < own + job_.padded; at += Run::kLanes) {
      const std::size_t j = at < job_.padded ? at : at - job_.padded;
      if (!any(Run::load(in_.yz + j) < Run::all(bound))) continue;
      const Run distance = max(in_x(j), Run::load(in_.yz + j));
      if (!any(distance < Run::all(bound))) continue;
      double each[Run::kLanes], nearer[Run::kLanes];
      distance.store(each);
      std::size_t count = 0;
      for (const double one : each) {
        nearer[count] = one;
        count += one < bound;
      }
      while (count > 0) keep_least(best, k, nearer[--count]);
      bound = best[k - 1];
    }
    return bound;
  }

  double value(double kth) const {
    const Run radius = Run::all(job_.formula.closed(kth));
    Run x_radius = radius, y_radius = radius, z_radius = radius;
    if (job_.formula.algorithm == KsgAlgorithm::kTwo) {
      x_radius = y_radius = z_radius = Run{};
      for (std::size_t j = 0; j < job_.padded; j += Run::kLanes) {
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
      for (std::size_t j = 0; j < job_.padded; j += Run::kLanes)
        counts = counts - inside(j, Run::load(in_.z + j) <= z_radius);
      return total(counts);
    };
    const std::int64_t n_z = count([](std::size_t, auto in_z) CAUSENT_LAMBDA { return in_z; });
    if (job_.radii) return job_.formula(kth, 0, 0, n_z);  // `z` holds (Y, Z)
    return job_.formula(kth, n_z, count([&](std::size_t j, auto in_z) CAUSENT_LAMBDA {
                          return in_z & (in_x(j) <= x_radius);
                        }),
                        count([&](std::size_t j, auto in_z) CAUSENT_LAMBDA {
                          return in_z & (Run::load(in_.y + j) <= y_radius);
                        }));
  }

 private:
  CAUSENT_INLINE Run in_x(std::size_t j) const {
    return length<Norm::kMax>(0, job_.x_width, sides(x_, job_.padded, in_.point, j));
  }

  const BatchJob& job_;
  const Distances& in_;
  const double* x_;
};
