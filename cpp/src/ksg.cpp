#include "causent/ksg.hpp"

#include <algorithm>
#include <optional>

#include "line.hpp"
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

void by_row(const Line& line, const Counts& by_rank, std::int32_t* counts) {
  for (std::size_t i = 0; i < by_rank.size(); ++i) counts[line.rows[i]] = by_rank[i];
}

/// Counts each row's neighbours in Z, (X, Z) and (Y, Z), itself and its Theiler window aside.
class MarginalCounts {
 public:
  MarginalCounts(Block x, Block y, Block z, double p, const Sample& sample,
                 const Execution& execution)
      : n_z(x.values.rows()), n_xz(n_z), n_yz(n_z), p_(p), sample_(sample) {
    if (z.values.cols() == 0) {
      n_z = sample.others;
      for_both(execution, [&](bool is_x, const Execution& half) {
        count({is_x ? x : y}, {(is_x ? n_xz : n_yz).data()}, half);
      });
      return;
    }
    if (z.values.cols() == 1) {
      z_line_.emplace(z.values);
      z_spans_ = z_line_->within(z.radii, execution);
      for (std::size_t i = 0; i < n_z.size(); ++i) n_z[z_line_->rows[i]] = z_spans_[i].size();
      leave_out({z}, {n_z.data()}, execution);
    } else if (z.values.cols() == 2 && std::isinf(p) && n_z.size() > 20'000) {
      count({z}, {n_z.data()}, execution);
    } else {
      const Tree tree({z.values, x.values, y.values}, z.values.cols(), execution);
      if (one_pass_is_cheaper(tree, z)) {
        count({z, x, y}, {n_z.data(), n_xz.data(), n_yz.data()}, execution, &tree);
        return;
      }
      count({z}, {n_z.data()}, execution, &tree);
    }
    for_both(execution, [&](bool is_x, const Execution& half) {
      count({z, is_x ? x : y}, {nullptr, (is_x ? n_xz : n_yz).data()}, half);
    });
  }

  Counts n_z, n_xz, n_yz;

 private:
  using Blocks = std::array<Block, 3>;
  using Outputs = std::array<std::int32_t*, 3>;

  /// task(true) beside task(false), since sorting and sweeping use only one thread.
  template <class Task>
  void for_both(const Execution& execution, Task task) const {
    const std::size_t grain = n_z.size() < 2000 ? 2 : 1;
    parallel_for(2, grain, execution,
                 [&](std::size_t begin, std::size_t end, const Execution& nested) {
                   for (std::size_t t = begin; t < end; ++t)
                     task(t == 0, {execution.workers / 2, nested.poll});
                 });
  }

  /// One pass through Z's tree can look at every neighbour's X and Y. That beats two more trees
  /// unless the neighbours in Z are many, which a sample of the queries tells.
  bool one_pass_is_cheaper(const Tree& tree, const Block& z) const {
    Counts counts(n_z.size());
    const CountJob trial = job(tree.points, {z}, {counts.data()});
    const std::size_t packets = tree.points.packets(), step = packets / 8 + 1;
    double queries = 0;
    for (std::size_t packet = step / 2; packet < packets; packet += step) {
      kernels().count(trial, tree, packet, packet + 1);
      queries += kPacket;
    }
    const double mean = std::accumulate(counts.begin(), counts.end(), 0.0) / queries;
    return mean < 150.0 * static_cast<double>(tree.dims);
  }

  CountJob job(const Points& queries, const Blocks& blocks, const Outputs& counts) const {
    const auto& [a, b, c] = blocks;
    return {queries,
            {{a.values.cols(), b.values.cols(), c.values.cols()}, p_},
            {a.radii, b.radii, c.radii},
            counts};
  }

  void count(const Blocks& blocks, const Outputs& counts, const Execution& execution,
             const Tree* tree = nullptr) const {
    const Block &a = blocks[0], &b = blocks[1];
    if (a.values.cols() == 1 && b.values.cols() <= 1) {
      const Block& last = b.values.cols() == 1 ? b : a;
      const Line line(last.values);
      const std::vector<Span> spans = line.within(last.radii, execution);
      if (z_line_) by_row(*z_line_, count_in_plane(*z_line_, z_spans_, line, spans), counts[1]);
      for (std::size_t i = 0; !z_line_ && i < spans.size(); ++i)
        counts[0][line.rows[i]] = spans[i].size();
    } else if (!tree && a.values.cols() == 2 && b.values.cols() == 0 && std::isinf(p_)) {
      std::optional<Line> lines[2];
      std::vector<Span> spans[2];
      for_both(execution, [&](bool first, const Execution& half) {
        spans[first] = lines[first].emplace(a.values.columns(first)).within(a.radii, half);
      });
      by_row(*lines[0], count_in_plane(*lines[0], spans[0], *lines[1], spans[1]), counts[0]);
    } else {
      std::optional<Tree> own;
      if (!tree)
        tree =
            &own.emplace(Tree({a.values, b.values}, a.values.cols() + b.values.cols(), execution));
      count_in_range(job(tree->points, blocks, counts), *tree, execution);
    }
    leave_out(blocks, counts, execution);
  }

  void leave_out(const Blocks& blocks, const Outputs& counts, const Execution& execution) const {
    const Exclusion exclusion = sample_.exclusion();
    if (exclusion.window == 0) {
      for (std::int32_t* count : counts) {
        for (std::size_t i = 0; count && i < n_z.size(); ++i) --count[i];
      }
      return;
    }
    const Points in_time({blocks[0].values, blocks[1].values, blocks[2].values});
    parallel_for(in_time.packets(), 256, execution,
                 [&](std::size_t begin, std::size_t end, const Execution&) {
                   kernels().uncount(job(in_time, blocks, counts), exclusion, begin, end);
                 });
  }

  double p_;
  const Sample& sample_;
  std::optional<Line> z_line_;
  std::vector<Span> z_spans_;
};

/// Each row's distance to its k-th neighbour among the blocks side by side.
std::vector<double> kth_distances(std::array<View<double>, 3> blocks, const KsgOptions& options,
                                  const Sample& sample, std::array<double*, 3> reach,
                                  const Execution& execution) {
  const auto [a, b, c] = blocks;
  const Space space{{a.cols(), b.cols(), c.cols()}, options.minkowski_p};
  const Tree tree({a, b, c}, a.cols() + b.cols() + c.cols(), execution);
  std::vector<double> distances(a.rows()), times(tree.points.packets() * kPacket);
  const Exclusion exclusion = sample.exclusion();
  for (std::size_t i = 0; i < a.rows(); ++i) times[i] = exclusion.times[tree.points.order[i]];
  find_nearest({tree,
                tree.points,
                space,
                {times.data(), exclusion.window},
                options.k,
                distances.data(),
                nullptr,
                reach},
               execution);
  return distances;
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

  const Formula formula{options.algorithm, options.k, z.cols() > 0, sample.digamma.data()};
  const bool two = options.algorithm == KsgAlgorithm::kTwo;
  Matrix<double> reach(two ? 3 : 1, n);
  const std::array<double*, 3> radii{&reach(0), &reach(two ? 1 : 0), &reach(two ? 2 : 0)};
  std::vector<double> local = kth_distances({xs, ys, zs}, options, sample,
                                            two ? radii : std::array<double*, 3>{}, execution);
  for (std::size_t i = 0; !two && i < n; ++i) reach(0, i) = formula.closed(local[i]);
  const MarginalCounts counts({xs, radii[0]}, {ys, radii[1]}, {zs, radii[2]}, options.minkowski_p,
                              sample, execution);

  for (std::size_t i = 0; i < n; ++i)
    local[i] = formula(local[i], counts.n_z[i], counts.n_xz[i], counts.n_yz[i]);
  Estimate estimate(std::move(local));
  require_no_ties(!std::isnan(estimate.value));
  return estimate;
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
  const std::vector<double>& least = in_z.empty() ? local : in_z;
  require_no_ties(*std::min_element(least.begin(), least.end()) > 0);
  for (std::size_t i = 0; i < local.size(); ++i) {
    local[i] = constant + static_cast<double>(x.cols() + z.cols()) * std::log(local[i]) +
               (in_z.empty() ? sample.digamma[sample.others[i] + 1] - sample.digamma[options.k]
                             : -static_cast<double>(z.cols()) * std::log(in_z[i]));
  }
  return Estimate(std::move(local));
}

}  // namespace causent
