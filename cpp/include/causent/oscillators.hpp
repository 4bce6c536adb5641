#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "causent/execution.hpp"
#include "causent/view.hpp"

// The coupled oscillators of Sun and Bollt (2014); equation numbers are theirs.
// Bad arguments throw std::invalid_argument, and a trajectory that diverges std::domain_error.

namespace causent {

/// `source` drives `target`. The weight is the paper's c[target][source].
struct Edge {
  std::size_t source = 0, target = 0;
  double weight = 1;
};

/// A weighted, directed network. Self loops and edges of weight 0 are dropped.
class Graph {
 public:
  /// From a square table, adjacency(source, target).
  explicit Graph(View<double> adjacency);
  /// From edges in any order. The weights of repeated edges add up.
  Graph(std::size_t nodes, std::vector<Edge> edges);

  std::size_t nodes() const { return nodes_; }
  /// Ordered by target, then by source.
  const std::vector<Edge>& edges() const { return edges_; }

 private:
  std::size_t nodes_;
  std::vector<Edge> edges_;
};

struct SimulationOptions {
  /// The parameter of the logistic map, a x (1 - x) (Eq. 21).
  double a = 4;
  /// The run-in: discard * steps rows, rounded, are dropped before the first that is kept.
  double discard = 0.05;
  /// The first row of the run-in: one row a node, one column a component of its state.
  /// By default each node has one component, drawn uniformly from [0, 1).
  View<double> x0;
  /// Decides the default x0 and the blinking.
  std::uint64_t seed = 0;
};

struct OscillatorOptions : SimulationOptions {
  /// The chance that an edge is on, drawn anew for each edge and step (Eq. 47).
  double blink = 1;
  /// Scale each node's incoming weights to sum to 1 (Eq. 23), before any blinking.
  bool normalize = true;
  /// Replaces the logistic map. Called once a step; one row a node, in and out.
  std::function<Matrix<double>(View<double> states)> f;
  /// Replaces f(neighbour) - f(own) (Eq. 22). Called once a step; one row an edge, in and out, in
  /// the order of Graph::edges(). `own` is the target's state and `neighbour` the source's.
  std::function<Matrix<double>(View<double> own, View<double> neighbour)> g;
};

/// Iterates x_i <- f(x_i) + epsilon * sum_j c_ij g(x_i, x_j) (Eq. 20, 46), on the caller's thread.
/// Returns `steps` rows. With d components a node, node i has the d columns from i * d on.
///
///     const Graph chain(3, {{0, 1}, {1, 2}});
///     const Matrix<double> states = oscillators(chain, 0.4, 10000);
Matrix<double> oscillators(const Graph& graph, double epsilon, std::size_t steps,
                           const OscillatorOptions& options = {}, const Execution& execution = {});

/// Iterates x <- f(x), y <- (1 - epsilon) f(y) + epsilon [(1 - alpha) f(x) + alpha f(f(x))]
/// (Eq. 41), with epsilon and alpha from 0 to 1. Returns `steps` rows of (x, y).
Matrix<double> anticipatory(double epsilon, double alpha, std::size_t steps,
                            const SimulationOptions& options = {}, const Execution& execution = {});

}  // namespace causent
