#include "causent/ksg.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <optional>

#include "order.hpp"
#include "prepare.hpp"
#include "queries.hpp"
#include "require.hpp"

namespace causent {
namespace {

using namespace detail;
using Counts = std::vector<std::int32_t>;

/// One of X, Y and Z, with the closed radius that each row counts within.
struct Block {
  View<double> values;
  const double* radii = nullptr;
};

/// Range counts on a line, by binary searches that run side by side and without branches.
void count_on_line(const Block& block, std::int32_t* counts) {
  const std::vector<Keyed> line = sorted(block.values);
  const std::size_t n = line.size();
  for (std::size_t first = 0; first < n; first += kPacket) {
    double centre[kPacket], radius[kPacket];
    std::size_t low[kPacket] = {}, high[kPacket] = {};
    for (std::size_t l = 0; l < kPacket; ++l) {
      const Keyed& item = line[std::min(first + l, n - 1)];
      centre[l] = item.key;
      radius[l] = block.radii[item.row];
    }
    // `low` closes in on the first key in range, and `high` on the last.
    for (std::size_t span = n; span > 1; span -= span / 2) {
      const std::size_t half = span / 2;
      for (std::size_t l = 0; l < kPacket; ++l) {
        low[l] += half * (centre[l] - line[low[l] + half - 1].key > radius[l]);
        high[l] += half * (line[high[l] + half].key - centre[l] <= radius[l]);
      }
    }
    for (std::size_t l = 0; l < kPacket && first + l < n; ++l) {
      counts[line[first + l].row] = static_cast<std::int32_t>(high[l] + 1 - low[l]);
    }
  }
}

/// Counts each row's neighbours in Z, (X, Z) and (Y, Z), itself and its Theiler window aside.
class MarginalCounts {
 public:
  MarginalCounts(Block x, Block y, Block z, double p, const Sample& sample,
                 const Execution& execution)
      : n_z(x.values.rows()), n_xz(n_z), n_yz(n_z), p_(p), sample_(sample) {
    if (z.values.cols() == 0) {
      n_z = sample.others;
      side_by_side({[&](const Execution& e) { count({x}, {n_xz.data()}, nullptr, e); },
                    [&](const Execution& e) { count({y}, {n_yz.data()}, nullptr, e); }},
                   execution);
      return;
    }
    const Tree z_tree({z.values, x.values, y.values}, z.values.cols());
    if (one_pass_is_cheaper(z_tree, z)) {
      count({z, x, y}, {n_z.data(), n_xz.data(), n_yz.data()}, &z_tree, execution);
      return;
    }
    count({z}, {n_z.data()}, &z_tree, execution);
    side_by_side({[&](const Execution& e) { count({z, x}, {nullptr, n_xz.data()}, nullptr, e); },
                  [&](const Execution& e) { count({z, y}, {nullptr, n_yz.data()}, nullptr, e); }},
                 execution);
  }

  Counts n_z, n_xz, n_yz;

 private:
  using Task = std::function<void(const Execution&)>;

  /// Two tasks at once, since building a tree or sorting a line uses only one thread.
  void side_by_side(const std::array<Task, 2>& tasks, const Execution& execution) const {
    const std::size_t grain = n_z.size() < 2000 ? 2 : 1;
    parallel_for(2, grain, execution,
                 [&](std::size_t begin, std::size_t end, const Execution& nested) {
                   for (std::size_t t = begin; t < end; ++t) {
                     tasks[t]({execution.workers / 2, nested.poll});
                   }
                 });
  }

  /// One pass through Z's tree can look at every neighbour's X and Y. That beats two more trees
  /// unless the neighbours in Z are many, which a sample of the queries tells.
  bool one_pass_is_cheaper(const Tree& tree, const Block& z) const {
    Counts counts(n_z.size());
    const CountJob job{tree.points, {{tree.dims}, p_}, {z.radii}, {counts.data()}};
    const std::size_t packets = tree.points.packets(), step = packets / 8 + 1;
    double queries = 0;
    for (std::size_t packet = step / 2; packet < packets; packet += step) {
      kernels().count(job, tree, packet, packet + 1);
      queries += kPacket;
    }
    const double mean = std::accumulate(counts.begin(), counts.end(), 0.0) / queries;
    return mean < 150.0 * static_cast<double>(tree.dims);
  }

  void count(std::array<Block, 3> blocks, std::array<std::int32_t*, 3> counts, const Tree* tree,
             const Execution& execution) const {
    const auto [a, b, c] = blocks;
    const Space space{{a.values.cols(), b.values.cols(), c.values.cols()}, p_};
    const std::array<const double*, 3> radii{a.radii, b.radii, c.radii};
    if (space.widths[0] == 1 && space.widths[1] == 0) {
      count_on_line(a, counts[0]);
    } else {
      std::optional<Tree> own;
      if (tree == nullptr)
        tree = &own.emplace(Tree({a.values, b.values}, space.widths[0] + space.widths[1]));
      count_in_range({tree->points, space, radii, counts}, *tree, execution);
    }

    const Exclusion exclusion = sample_.exclusion();
    if (exclusion.window == 0) {
      for (std::int32_t* count : counts) {
        for (std::size_t i = 0; count && i < n_z.size(); ++i) --count[i];
      }
      return;
    }
    const Points in_time({a.values, b.values, c.values});
    parallel_for(in_time.packets(), 256, execution,
                 [&](std::size_t begin, std::size_t end, const Execution&) {
                   kernels().uncount({in_time, space, radii, counts}, exclusion, begin, end);
                 });
  }

  double p_;
  const Sample& sample_;
};

/// Each row's distance to its k-th neighbour among the blocks side by side.
std::vector<double> kth_distances(std::array<View<double>, 3> blocks, const KsgOptions& options,
                                  const Sample& sample, std::array<double*, 3> reach,
                                  const Execution& execution) {
  const auto [a, b, c] = blocks;
  const Space space{{a.cols(), b.cols(), c.cols()}, options.minkowski_p};
  const Tree tree({a, b, c}, a.cols() + b.cols() + c.cols());
  std::vector<double> distances(a.rows());
  find_nearest(
      {tree, tree.points, space, sample.exclusion(), options.k, distances.data(), nullptr, reach},
      execution);
  return distances;
}

void require_positive(const std::vector<double>& distances) {
  require_no_ties(*std::min_element(distances.begin(), distances.end()) > 0);
}

/// The largest double below a positive one: a closed range with it is an open range with `radius`.
double just_below(double radius) {
  std::uint64_t bits;
  std::memcpy(&bits, &radius, sizeof bits);
  --bits;
  std::memcpy(&radius, &bits, sizeof bits);
  return radius;
}

/// The logarithm of the volume of the unit ball.
double log_ball(std::size_t dims, double p) {
  double log_gamma = 0, a = 1 + static_cast<double>(dims) / p;
  for (; a > 100; a -= 1) log_gamma += std::log(a - 1);  // std::lgamma is not thread-safe
  log_gamma += std::log(std::tgamma(a));
  return static_cast<double>(dims) * std::log(2 * std::tgamma(1 + 1 / p)) - log_gamma;
}

}  // namespace

Estimate ksg_mutual_information(View<double> x, View<double> y, View<double> z,
                                const KsgOptions& options, const Execution& execution) {
  require(x.cols() > 0 && y.cols() > 0, "x and y each need a column");
  const std::size_t n = x.rows();
  const Sample sample(n, {x, y, z}, options);
  const Matrix<double> xs = prepared(x, Role::kX, options), ys = prepared(y, Role::kY, options),
                       zs = prepared(z, Role::kZ, options);

  const bool one = options.algorithm == KsgAlgorithm::kOne;
  const bool two = options.algorithm == KsgAlgorithm::kTwo;
  Matrix<double> reach(two ? 3 : 0, n);
  std::array<double*, 3> radii{};
  if (two) radii = {&reach(0), &reach(1), &reach(2)};
  std::vector<double> local = kth_distances({xs, ys, zs}, options, sample, radii, execution);
  if (!two) require_positive(local);
  if (one) std::transform(local.begin(), local.end(), local.begin(), just_below);
  if (!two) radii.fill(local.data());
  const MarginalCounts counts({xs, radii[0]}, {ys, radii[1]}, {zs, radii[2]}, options.minkowski_p,
                              sample, execution);

  const double* psi = sample.digamma.data();
  const double inverse_k = 1 / static_cast<double>(options.k);
  for (std::size_t i = 0; i < n; ++i) {
    const std::int32_t n_z = counts.n_z[i], n_xz = counts.n_xz[i], n_yz = counts.n_yz[i];
    // Algorithm 2's closed counts bear a radius of 0, if it holds no more than the k neighbours.
    if (local[i] == 0) require_no_ties(static_cast<std::size_t>(std::min(n_xz, n_yz)) == options.k);
    double terms;
    if (!two) {
      terms = psi[n_z + 1] - psi[n_xz + 1] - psi[n_yz + 1] - (one ? 0 : inverse_k);
    } else if (z.cols() == 0) {
      terms = psi[n_z + 1] - psi[n_xz] - psi[n_yz] - inverse_k;
    } else {
      terms = psi[n_z] - psi[n_xz] + 1.0 / n_xz - psi[n_yz] + 1.0 / n_yz - 2 * inverse_k;
    }
    local[i] = psi[options.k] + terms;
  }
  return Estimate(std::move(local));
}

Estimate ksg_entropy(View<double> x, View<double> z, const KsgOptions& options,
                     const Execution& execution) {
  require(x.cols() > 0, "x needs a column");
  const Sample sample(x.rows(), {x, z}, options);
  const Matrix<double> xs = prepared(x, Role::kX, options), zs = prepared(z, Role::kZ, options);

  double constant = log_ball(x.cols(), options.minkowski_p);  // Z's ball cancels
  if (options.normalize) {
    for (const double scale : standardize(x).scales) constant += scale > 0 ? std::log(scale) : 0;
  }
  std::vector<double> local = kth_distances({xs, zs}, options, sample, {}, execution), in_z;
  if (z.cols() > 0) in_z = kth_distances({zs}, options, sample, {}, execution);
  require_positive(in_z.empty() ? local : in_z);
  for (std::size_t i = 0; i < local.size(); ++i) {
    local[i] = constant + static_cast<double>(x.cols() + z.cols()) * std::log(local[i]) +
               (in_z.empty() ? sample.digamma[sample.others[i] + 1] - sample.digamma[options.k]
                             : -static_cast<double>(z.cols()) * std::log(in_z[i]));
  }
  return Estimate(std::move(local));
}

}  // namespace causent
