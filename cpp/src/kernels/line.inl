// Sorting and searching one column, without branches that depend on the data.

void settle(const double* keys, const std::int32_t* rows, std::size_t reach, Line& line) {
  const std::size_t n = line.rows.size();
  const std::unique_ptr<std::int64_t[]> places(new std::int64_t[n + kPacket]);
  constexpr std::int64_t kLane[kPacket] = {0, 1, 2, 3, 4, 5, 6, 7};
  for (std::size_t first = 0; first < n; first += kPacket) {
    const Lanes own = Lanes::load(keys + first);
    Flags place = Flags::load(kLane) + Flags::all(static_cast<std::int64_t>(first));
    for (std::size_t step = 1; step <= reach; ++step) {
      place = place + (own < Lanes::load(keys + first - step)) -
              (Lanes::load(keys + first + step) < own);
    }
    place.store(&places[first]);
  }
  scatter(n, line.keys.data(), places.get(), [&](std::size_t i) { return keys[i]; });
  scatter(n, line.rows.data(), places.get(), [&](std::size_t i) { return rows[i]; });
}

void within(const Line& line, const double* radii, std::size_t begin, std::size_t end,
            Span* spans) {
  const std::size_t size = end - begin, n = line.rows.size();
  const double *keys = line.keys.data(), *centres = keys + begin;
  spans += begin;
  // Fetched ahead, where their cache misses overlap.
  double radius[Line::kPiece];
  for (std::size_t i = 0; i < size; ++i) radius[i] = radii[line.rows[begin + i]];

  // Each end of a span lies in this cell or, by rounding, just past it.
  const auto cell =
      [scale = line.cells.scale,
       last = static_cast<double>(line.cells.starts.size() - 3)](double offset) CAUSENT_LAMBDA {
        return static_cast<std::int32_t>(lesser(greater(offset * scale - 0.0625, 0.0), last));
      };
  std::int32_t lows[Line::kPiece], highs[Line::kPiece];
  for (std::size_t i = 0; i < size; ++i) {
    lows[i] = cell(centres[i] - line.cells.low - radius[i]);
    highs[i] = cell(centres[i] - line.cells.low + radius[i]);
  }

  // Moves each end past up to a vector of keys.
  const auto advance = [&](std::size_t i, Span from) CAUSENT_LAMBDA {
    const Lanes centre = Lanes::all(centres[i]), r = Lanes::all(radius[i]);
    const std::uint32_t low = count_set(r < centre - Lanes::load(keys + from.low)),
                        high = count_set(Lanes::load(keys + from.high) - centre <= r);
    spans[i] = {from.low + low, from.high + high};
    return low | high;
  };
  const std::uint32_t* starts = line.cells.starts.data();
  for (std::size_t first = 0; first < size; first += kPacket) {
    const std::size_t last = std::min(first + kPacket, size);
    std::uint32_t moves = 0;
    for (std::size_t i = first; i < last; ++i)
      moves |= advance(i, {starts[lows[i]], starts[highs[i]]});
    if (moves < kPacket) continue;
    // Crowded cells are halved side by side, until one vector covers what is left.
    std::uint32_t left = 0;
    for (std::size_t i = first; i < last; ++i)
      left = std::max(
          {left, starts[lows[i] + 2] - spans[i].low, starts[highs[i] + 2] - spans[i].high});
    for (; left > kPacket; left -= left / 2) {
      const std::size_t half = left / 2;
      for (std::size_t i = first; i < last; ++i) {
        auto& [low, high] = spans[i];
        low += half & (0 - std::size_t{centres[i] - keys[std::min(low + half - 1, n)] > radius[i]});
        high +=
            half & (0 - std::size_t{keys[std::min(high + half - 1, n)] - centres[i] <= radius[i]});
      }
    }
    for (std::size_t i = first; i < last; ++i) advance(i, spans[i]);
  }
}
