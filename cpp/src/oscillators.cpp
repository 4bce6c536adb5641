#include "causent/oscillators.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "random.hpp"
#include "require.hpp"

namespace causent {
namespace {

using detail::require;

enum Stream : std::uint64_t { kInitialStates, kBlinking };

bool is_fraction(double value) { return value >= 0 && value <= 1; }

double logistic(double a, double x) { return a * x * (1 - x); }

/// Passes a new state on, or throws if it has diverged. `full_map` says that f is the logistic map
/// at a = 4, which rounding alone can ruin: it stays at 0 after landing on 1, and diverges from
/// just outside [0, 1]. The repair depends on the state alone, so equal nodes stay equal.
double checked(double x, bool full_map) {
  if (x >= 0 && x < 1) return x;
  if (!std::isfinite(x)) {
    throw std::domain_error(
        "the trajectory diverged to infinity or NaN; keep epsilon and x0 in [0, 1], a in [0, 4] "
        "and the weights positive and normalized, or check that your own f and g stay bounded");
  }
  constexpr double kRounding = 1e-13, kBelowOne = 1 - 0x1p-53;
  if (full_map && x > -kRounding && x < 1 + kRounding) return x < 0 ? -x : kBelowOne;
  return x;
}

Matrix<double> initial_states(std::size_t nodes, const SimulationOptions& options) {
  const View<double> x0 = options.x0;
  if (x0.cols() == 0) {
    Matrix<double> states(nodes, 1);
    detail::Random random(options.seed, kInitialStates);
    for (double& x : states.values) x = random.uniform();
    return states;
  }
  require(x0.rows() == nodes, "x0 must have one row a node");
  require(x0.cols() < std::size_t{1} << 31, "x0 has more than 2^31 - 1 columns");
  Matrix<double> states(nodes, x0.cols());
  for (std::size_t i = 0; i < nodes; ++i) {
    for (std::size_t c = 0; c < x0.cols(); ++c) {
      states(i, c) = x0(i, c);
      require(std::isfinite(states(i, c)), "x0 holds NaN or infinity; give finite states");
    }
  }
  return states;
}

/// On a large network, faulting in the result's small pages takes longer than the simulation.
void prefer_huge_pages([[maybe_unused]] std::vector<double>& values) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{1} << 21;
  void* start = values.data();
  std::size_t bytes = values.capacity() * sizeof(double);
  if (std::align(kHugePage, kHugePage, start, bytes)) madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

/// Records `state` as advance() changes it. `work` is about the operations in one step.
template <class Advance>
Matrix<double> record(const std::vector<double>& state, std::size_t steps, double discard,
                      std::size_t work, const Execution& execution, Advance advance) {
  Matrix<double> result;
  require(steps > 0, "steps must be at least 1");
  require(steps <= result.values.max_size() / state.size(),
          "steps is too large: the result cannot fit in memory");
  require(discard >= 0, "discard must be at least 0");
  const double dropped = std::round(discard * static_cast<double>(steps));
  require(dropped < 0x1p62, "discard is too large: the run-in is discard * steps rows");
  const auto run_in = static_cast<std::size_t>(dropped);

  result.rows = steps;
  result.cols = state.size();
  // Reserving touches no memory, so even a huge run can be cancelled at once.
  result.values.reserve(steps * state.size());
  prefer_huge_pages(result.values);
  const std::size_t poll_every = 1 + (std::size_t{1} << 16) / work;
  for (std::size_t t = 0, next_poll = 0; t < run_in + steps; ++t) {
    if (t == next_poll && execution.poll) {
      execution.poll();
      next_poll += poll_every;
    }
    if (t > 0) advance();
    if (t >= run_in) result.values.insert(result.values.end(), state.begin(), state.end());
  }
  return result;
}

/// epsilon * c_ij for each edge.
std::vector<double> strengths(const Graph& graph, double epsilon, bool normalize) {
  std::vector<double> totals(graph.nodes()), sizes(graph.nodes()), result;
  for (const Edge& edge : graph.edges()) {
    totals[edge.target] += edge.weight;
    sizes[edge.target] += std::abs(edge.weight);
  }
  for (const Edge& edge : graph.edges()) {
    const double total = totals[edge.target];
    require(!normalize || std::abs(total) > 1e-12 * sizes[edge.target],
            "adjacency: the weights into a node sum to 0 or overflow, so they cannot be scaled to "
            "sum to 1; turn normalize off");
    result.push_back(epsilon * (normalize ? edge.weight / total : edge.weight));
  }
  return result;
}

/// The edges in sliced ELLPACK form: nodes of like degree share a slice, one to a lane, so that
/// their sums proceed side by side. A lane is padded with self loops of weight 0.
class Slices {
 public:
  explicit Slices(const Graph& graph) : places_(graph.edges().size()) {
    std::vector<std::size_t> first(graph.nodes() + 1);
    for (const Edge& edge : graph.edges()) ++first[edge.target + 1];
    std::partial_sum(first.begin(), first.end(), first.begin());
    const auto degree = [&](std::size_t i) { return first[i + 1] - first[i]; };
    std::vector<std::uint32_t> order(graph.nodes());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](auto i, auto j) { return degree(i) > degree(j); });

    for (std::size_t begin = 0; begin < order.size(); begin += kLanes) {
      Slice slice{{}, std::min(kLanes, order.size() - begin), degree(order[begin])};
      std::copy_n(&order[begin], slice.used, slice.nodes.begin());
      const std::size_t top = rows_.size();
      rows_.resize(top + slice.depth, {slice.nodes, {}});
      for (std::size_t lane = 0; lane < slice.used; ++lane) {
        for (std::size_t k = 0; k < degree(slice.nodes[lane]); ++k) {
          const std::size_t e = first[slice.nodes[lane]] + k;
          rows_[top + k].sources[lane] = static_cast<std::uint32_t>(graph.edges()[e].source);
          places_[e] = (top + k) * kLanes + lane;
        }
      }
      slices_.push_back(slice);
    }
  }

  double& weight(std::size_t edge) {
    return rows_[places_[edge] / kLanes].weights[places_[edge] % kLanes];
  }

  /// Eq. 20 with Eq. 22, for one component of states that have `dims`. Summing differences,
  /// rather than averaging, keeps equal nodes exactly equal.
  template <class Dims>
  void diffuse(const double* mapped, double* states, Dims dims, bool full_map) const {
    const auto gather = [&](const Nodes& nodes, std::size_t lane) {
      return Pair{mapped[nodes[lane] * dims], mapped[nodes[lane + 1] * dims]};
    };
    const Row* row = rows_.data();
    for (const Slice& slice : slices_) {
      const Pair own[] = {gather(slice.nodes, 0), gather(slice.nodes, 2)};
      Pair low = own[0], high = own[1];
      for (const Row* end = row + slice.depth; row != end; ++row) {
        low += Pair{row->weights[0], row->weights[1]} * (gather(row->sources, 0) - own[0]);
        high += Pair{row->weights[2], row->weights[3]} * (gather(row->sources, 2) - own[1]);
      }
      const double sums[] = {low[0], low[1], high[0], high[1]};
      for (std::size_t lane = 0; lane < kLanes && lane < slice.used; ++lane) {
        states[slice.nodes[lane] * dims] = checked(sums[lane], full_map);
      }
    }
  }

 private:
  static constexpr std::size_t kLanes = 4;
  using Pair = double __attribute__((vector_size(16)));
  using Nodes = std::array<std::uint32_t, kLanes>;
  struct Slice {
    Nodes nodes;
    std::size_t used, depth;  // Its lanes that hold a node, and its rows.
  };
  struct Row {
    Nodes sources;
    std::array<double, kLanes> weights;
  };

  std::vector<Slice> slices_;
  std::vector<Row> rows_;
  std::vector<std::size_t> places_;  // For each edge, row * kLanes + lane.
};

/// One step of Eq. 20 and 46.
class Stepper {
 public:
  Stepper(const Graph& graph, double epsilon, const OscillatorOptions& options)
      : options_(options),
        edges_(graph.edges()),
        strengths_(strengths(graph, epsilon, options.normalize)),
        full_map_(!options.f && options.a == 4),
        slices_(graph),
        random_(options.seed, kBlinking) {
    for (std::size_t e = 0; e < edges_.size(); ++e) slices_.weight(e) = strengths_[e];
  }

  void advance(Matrix<double>& states) {
    apply_f(states);
    if (options_.blink < 1) blink();
    if (options_.g && !edges_.empty()) {
      couple_by_g(states);
    } else if (states.cols == 1) {
      slices_.diffuse(&mapped_(0), &states(0), std::integral_constant<std::size_t, 1>{}, full_map_);
    } else {
      for (std::size_t c = 0; c < states.cols; ++c) {
        slices_.diffuse(&mapped_(0, c), &states(0, c), states.cols, full_map_);
      }
    }
  }

 private:
  static bool same_shape(const Matrix<double>& a, const Matrix<double>& b) {
    return a.rows == b.rows && a.cols == b.cols && a.values.size() == b.values.size();
  }

  void apply_f(const Matrix<double>& states) {
    if (options_.f) {
      mapped_ = options_.f(states);
      require(same_shape(mapped_, states), "f must return the shape it is given");
      return;
    }
    if (mapped_.values.empty()) mapped_ = states;
    std::transform(states.values.begin(), states.values.end(), mapped_.values.begin(),
                   [a = options_.a](double x) { return logistic(a, x); });
  }

  /// Eq. 47.
  void blink() {
    for (std::size_t e = 0; e < edges_.size(); ++e) {
      // A lookup, as a branch on a coin toss would often be mispredicted.
      const double weights[] = {0, strengths_[e]};
      slices_.weight(e) = weights[random_.uniform() < options_.blink];
    }
  }

  void couple_by_g(Matrix<double>& states) {
    Matrix<double> own(edges_.size(), states.cols), neighbour(edges_.size(), states.cols);
    for (std::size_t e = 0; e < edges_.size(); ++e) {
      std::copy_n(&states(edges_[e].target), states.cols, &own(e));
      std::copy_n(&states(edges_[e].source), states.cols, &neighbour(e));
    }
    const Matrix<double> pulls = options_.g(own, neighbour);
    require(same_shape(pulls, own), "g must return the shape it is given");
    states = mapped_;
    for (std::size_t e = 0; e < edges_.size(); ++e) {
      for (std::size_t c = 0; c < states.cols; ++c) {
        states(edges_[e].target, c) += slices_.weight(e) * pulls(e, c);
      }
    }
    for (double& x : states.values) x = checked(x, full_map_);
  }

  const OscillatorOptions& options_;
  const std::vector<Edge>& edges_;
  const std::vector<double> strengths_;
  const bool full_map_;
  Slices slices_;
  Matrix<double> mapped_;  // f of each node.
  detail::Random random_;
};

std::vector<Edge> edges_of(View<double> adjacency) {
  require(adjacency.rows() == adjacency.cols(), "adjacency must be square");
  std::vector<Edge> edges;
  for (std::size_t source = 0; source < adjacency.rows(); ++source) {
    for (std::size_t target = 0; target < adjacency.cols(); ++target) {
      const double weight = adjacency(source, target);
      if (weight != 0) edges.push_back({source, target, weight});
    }
  }
  return edges;
}

}  // namespace

Graph::Graph(View<double> adjacency) : Graph(adjacency.rows(), edges_of(adjacency)) {}

Graph::Graph(std::size_t nodes, std::vector<Edge> edges) : nodes_(nodes) {
  require(nodes > 0 && nodes < std::size_t{1} << 31, "adjacency must have 1 to 2^31 - 1 nodes");
  const auto before = [](const Edge& a, const Edge& b) {
    return std::tie(a.target, a.source) < std::tie(b.target, b.source);
  };
  std::stable_sort(edges.begin(), edges.end(), before);
  for (auto next = edges.begin(); next != edges.end();) {
    Edge edge = *next++;
    for (; next != edges.end() && !before(edge, *next); ++next) edge.weight += next->weight;
    require(edge.source < nodes && edge.target < nodes, "an edge names a node that does not exist");
    if (edge.source == edge.target || edge.weight == 0) continue;
    require(std::isfinite(edge.weight), "adjacency holds NaN or infinity; write 0 for no edge");
    edges_.push_back(edge);
  }
}

Matrix<double> oscillators(const Graph& graph, double epsilon, std::size_t steps,
                           const OscillatorOptions& options, const Execution& execution) {
  require(std::isfinite(epsilon), "epsilon must be finite");
  require(std::isfinite(options.a), "a must be finite");
  require(is_fraction(options.blink), "blink must be from 0 to 1");
  Matrix<double> states = initial_states(graph.nodes(), options);
  Stepper stepper(graph, epsilon, options);
  // A caller's function may take any time, so poll at every step.
  const std::size_t work = options.f || options.g
                               ? std::numeric_limits<std::size_t>::max()
                               : (graph.nodes() + graph.edges().size()) * states.cols;
  return record(states.values, steps, options.discard, work, execution,
                [&] { stepper.advance(states); });
}

Matrix<double> anticipatory(double epsilon, double alpha, std::size_t steps,
                            const SimulationOptions& options, const Execution& execution) {
  require(is_fraction(epsilon), "epsilon must be from 0 to 1");
  require(is_fraction(alpha), "alpha must be from 0 to 1");
  require(std::isfinite(options.a), "a must be finite");
  require(options.x0.cols() <= 1, "x0 must be one column: x, then y");
  Matrix<double> states = initial_states(2, options);
  return record(states.values, steps, options.discard, 4, execution, [&, a = options.a] {
    const double fx = logistic(a, states(0)), fy = logistic(a, states(1));
    // Eq. 41, written in differences as Eq. 22 is.
    const double drive = fx + alpha * (logistic(a, fx) - fx);
    states(0) = checked(fx, a == 4);
    states(1) = checked(fy + epsilon * (drive - fy), a == 4);
  });
}

}  // namespace causent
