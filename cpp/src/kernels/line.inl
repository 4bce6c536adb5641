// Sorting and searching one column, without branches that depend on the data.

void settle(const double* keys, const std::int32_t* rows, std::size_t reach, Line& line) {
  const std::size_t n = line.rows.size();
  double* const sorted = line.keys.data();
  for (std::size_t first = 0; first < n; first += kPacket) {
    const Lanes own = Lanes::load(keys + first);
    Flags moves{};
    for (std::size_t step = 1; step <= reach; ++step) {
      moves = moves + (own < Lanes::load(keys + first - step)) -
              (Lanes::load(keys + first + step) < own);
    }
    for (std::size_t l = 0, i = first; l < kPacket && i < n; ++l, ++i) {
      sorted[i + moves[l]] = keys[i];
      line.rows[i + moves[l]] = rows[i];
    }
  }
}

void within(const Line& line, const double* radii, std::size_t begin, std::size_t end,
            Span* spans) {
  const std::size_t size = end - begin, n = line.rows.size();
  const double *keys = line.keys.data(), *centres = keys + begin;
  spans += begin;
  // Fetched ahead, where their cache misses overlap.
  double radius[Line::kPiece];
  for (std::size_t i = 0; i < size; ++i) radius[i] = radii[line.rows[begin + i]];

  // Each end of a span lies in this cell or the next, whatever the rounding.
  const auto cell =
      [scale = line.cells.scale,
       last = static_cast<double>(line.cells.starts.size() - 3)](double offset) CAUSENT_LAMBDA {
        return static_cast<std::int32_t>(lesser(greater(offset * scale - 0.5, 0.0), last));
      };
  std::int32_t lows[Line::kPiece], highs[Line::kPiece];
  for (std::size_t i = 0; i < size; ++i) {
    lows[i] = cell(centres[i] - line.cells.low - radius[i]);
    highs[i] = cell(centres[i] - line.cells.low + radius[i]);
  }

  for (std::size_t first = 0; first < size; first += kPacket) {
    const std::size_t last = std::min(first + kPacket, size);
    std::uint32_t left = 0;
    for (std::size_t i = first; i < last; ++i) {
      const std::uint32_t *low = &line.cells.starts[lows[i]], *high = &line.cells.starts[highs[i]];
      left = std::max({left, low[2] - low[0], high[2] - high[0]});
      spans[i] = {*low, *high};
    }
    // Crowded cells are halved side by side, until one vector covers what is left.
    for (; left > kPacket; left -= left / 2) {
      const std::size_t half = left / 2;
      for (std::size_t i = first; i < last; ++i) {
        auto& [low, high] = spans[i];
        low += half & (0 - std::size_t{centres[i] - keys[std::min(low + half - 1, n)] > radius[i]});
        high +=
            half & (0 - std::size_t{keys[std::min(high + half - 1, n)] - centres[i] <= radius[i]});
      }
    }
  }
  for (std::size_t i = 0; i < size; ++i) {
    const Lanes centre = Lanes::all(centres[i]), r = Lanes::all(radius[i]);
    const auto [low, high] = spans[i];
    spans[i] = {low + count_set(r < centre - Lanes::load(keys + low)),
                high + count_set(Lanes::load(keys + high) - centre <= r)};
  }
}
