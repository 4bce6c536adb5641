// Distances from a packet of queries to points and boxes, and the walk down a tree.

using Lanes = Pack<double, kPacket>;
using Flags = Lanes::Mask;

/// The distances from a packet to several points, worked out together to share the loop.
constexpr std::size_t kTilePoints = CAUSENT_VECTOR_BYTES / 8;
using Tile = Pack<double, kPacket * kTilePoints>;

template <class T>
CAUSENT_INLINE Pack<T, kPacket> to_point(const Pack<T, kPacket * kTilePoints>& tile,
                                         std::size_t point) {
  return Pack<T, kPacket>::of([&](std::size_t i)
                                  CAUSENT_LAMBDA { return tile.parts[point * Lanes::kParts + i]; });
}

enum class Norm { kMax, kSum, kEuclid, kOther };

/// Calls run(norm) with the space's norm as a compile-time constant.
template <class Run>
CAUSENT_INLINE void with_norm(const Space& space, Run run) {
  const bool single_columns = *std::max_element(space.widths.begin(), space.widths.end()) <= 1;
  if (std::isinf(space.p) || single_columns) return run(std::integral_constant<Norm, Norm::kMax>{});
  if (space.p == 1) return run(std::integral_constant<Norm, Norm::kSum>{});
  if (space.p == 2) return run(std::integral_constant<Norm, Norm::kEuclid>{});
  run(std::integral_constant<Norm, Norm::kOther>{});
}

/// The norm of side(first) .. side(last - 1).
template <Norm kNorm, class Side>
CAUSENT_INLINE auto length(std::size_t first, std::size_t last, Side side) {
  auto total = side(first);
  if constexpr (kNorm == Norm::kEuclid) {
    if (last - first == 1) return total;
    total = total * total;
  }
  for (std::size_t c = first + 1; c < last; ++c) {
    const auto next = side(c);
    if constexpr (kNorm == Norm::kMax) total = max(total, next);
    if constexpr (kNorm == Norm::kSum) total = total + next;
    if constexpr (kNorm == Norm::kEuclid) total = total + next * next;
  }
  if constexpr (kNorm == Norm::kEuclid) total = sqrt(total);
  return total;
}

/// A packet of queries. The last query fills any lanes past the end.
template <Norm kNorm>
class Packet {
 public:
  Packet(const Points& queries, const Space& space)
      : queries_(queries), p_(space.p), columns_(queries.width * kPacket) {
    for (std::size_t b = 0; b < 3; ++b) {
      edges_[b + 1] = edges_[b] + space.widths[b];
      if (kNorm == Norm::kOther) ratios_[b] = std::pow(space.widths[b], 1 / p_ - 0.5);
    }
  }

  void move_to(std::size_t packet) {
    size = std::min(kPacket, queries_.size() - packet * kPacket);
    for (std::size_t lane = 0; lane < kPacket; ++lane) {
      const std::size_t i = packet * kPacket + std::min(lane, size - 1);
      rows[lane] = static_cast<std::size_t>(queries_.order[i]);
      for (std::size_t c = 0; c < queries_.width; ++c) {
        columns_[c * kPacket + lane] = queries_.row(i)[c];
      }
    }
  }

  CAUSENT_INLINE bool has(std::size_t block) const { return edges_[block] < edges_[block + 1]; }
  CAUSENT_INLINE double centre(std::size_t c) const { return columns_[c * kPacket + kPacket / 2]; }

  CAUSENT_INLINE Lanes gather(const double* by_row) const {
    double values[kPacket];
    for (std::size_t lane = 0; lane < kPacket; ++lane) values[lane] = by_row[rows[lane]];
    return Lanes::load(values);
  }

  /// Distances in one block to the points from `first` on. One beyond `limit` may be understated,
  /// but is still beyond it; unless `kExact`, so may one within it.
  template <bool kExact = true>
  CAUSENT_INLINE Tile distances(std::size_t block, const Points& points, std::size_t first,
                                const Lanes& limit) const {
    const double* point = points.row(first);
    const std::size_t width = points.width;
    const auto side = [&](std::size_t c) CAUSENT_LAMBDA {
      const Lanes own = column(c);
      return apart(
          Tile::of([&](std::size_t i) CAUSENT_LAMBDA { return own.parts[i % Lanes::kParts]; }),
          Tile::of([&](std::size_t i) CAUSENT_LAMBDA {
            return point[i / Lanes::kParts * width + c] - Lanes::Vector{};
          }));
    };
    const Tile bound = length<kLower>(edges_[block], edges_[block + 1], side);
    if constexpr (kNorm != Norm::kOther) return bound;

    const std::size_t begin = edges_[block], end = edges_[block + 1];
    if (end - begin == 1) return bound;

    // Powers are slow, so bracket the norm by the maximum and Euclidean norms first.
    const Tile euclid = length<Norm::kEuclid>(begin, end, side);
    const Tile low = max(bound, euclid * Tile::all(std::min(1.0, ratios_[block]) * (1 - 1e-9)));
    const Tile high = euclid * Tile::all(std::max(1.0, ratios_[block]) * (1 + 1e-9));
    const Tile limits =
        Tile::of([&](std::size_t i) CAUSENT_LAMBDA { return limit.parts[i % Lanes::kParts]; });
    Tile::Mask open = (low <= limits) & (Tile{} < bound) & (bound < Tile::all(HUGE_VAL));
    if (!kExact) open = open & (limits <= high);
    if (!any(open)) return low;

    double exact[kPacket * kTilePoints];
    low.store(exact);
    for (std::size_t i = 0; i < kPacket * kTilePoints; ++i) {
      if (!open[i]) continue;
      double sum = 0;  // relative to the longest side, so that no power overflows
      for (std::size_t c = begin; c < end; ++c) {
        const double s =
            std::abs(columns_[c * kPacket + i % kPacket] - point[i / kPacket * width + c]);
        sum += s == bound[i] ? 1 : std::pow(s / bound[i], p_);
      }
      exact[i] = bound[i] * std::pow(sum, 1 / p_);
    }
    return Tile::load(exact);
  }

  /// No point in the box is nearer than this, in one block. It may be negative.
  CAUSENT_INLINE Lanes nearest(std::size_t block, const double* low, const double* high) const {
    return length<kLower>(edges_[block], edges_[block + 1], [&](std::size_t c) CAUSENT_LAMBDA {
      const Lanes gap = max(Lanes::all(low[c]) - column(c), column(c) - Lanes::all(high[c]));
      return kLower == Norm::kMax ? gap : max(gap, Lanes::all(0));
    });
  }

  /// No point in the box is farther than this, in one block.
  CAUSENT_INLINE Lanes farthest(std::size_t block, const double* low, const double* high) const {
    const Lanes far =
        length<kUpper>(edges_[block], edges_[block + 1], [&](std::size_t c) CAUSENT_LAMBDA {
          return max(column(c) - Lanes::all(low[c]), Lanes::all(high[c]) - column(c));
        });
    return kNorm == Norm::kOther ? far * Lanes::all(1 + 1e-9) : far;
  }

  std::size_t size = 0, rows[kPacket] = {};

 private:
  static constexpr Norm kLower = kNorm == Norm::kOther ? Norm::kMax : kNorm;
  static constexpr Norm kUpper = kNorm == Norm::kOther ? Norm::kSum : kNorm;

  CAUSENT_INLINE Lanes column(std::size_t c) const { return Lanes::load(&columns_[c * kPacket]); }

  const Points& queries_;
  double p_;
  std::size_t edges_[4] = {};
  double ratios_[3] = {};  ///< of the norm to the Euclidean one, along a diagonal
  std::vector<double> columns_;
};

/// Enters each node for which enter(node, low, high) holds, the packet's own side first, and
/// calls scan(begin, end) on the leaves among them.
template <class Queries, class Enter, class Scan>
CAUSENT_INLINE void walk(const Tree& tree, const Queries& packet, Enter enter, Scan scan) {
  std::uint32_t pending[64];
  std::size_t depth = 0;
  // The way down to the first leaf needs no tests.
  bool tested = false;
  for (std::uint32_t id = 0;;) {
    const Tree::Node& node = tree.nodes[id];
    if (!tested || enter(node, tree.box(id), tree.box(id) + tree.dims)) {
      if (node.right != 0) {
        const bool right_first = packet.centre(node.axis) >= node.split;
        pending[depth++] = right_first ? id + 1 : node.right;
        id = right_first ? node.right : id + 1;
        continue;
      }
      scan(node.begin, node.end);
      tested = true;
    }
    if (depth == 0) return;
    id = pending[--depth];
  }
}

/// The lanes for which `row` is too near in time to be a neighbour.
CAUSENT_INLINE Flags excluded(const Exclusion& exclusion, const Lanes& times, std::size_t row) {
  return apart(times, Lanes::all(exclusion.times[row])) <= Lanes::all(exclusion.window);
}
