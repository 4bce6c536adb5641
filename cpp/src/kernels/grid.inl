// Counts in rectangles of ranks. A table of running totals gives the whole squares of a grid, and
// the points in the four strips that remain are compared one by one.

template <std::size_t kSide>
void count_on_grid(const PlaneJob& job) {
  constexpr std::size_t kHalf = kSide / 2;
  using Ranks = Pack<std::uint16_t, kHalf>;
  using Counts = Pack<std::int16_t, kHalf>;
  const std::size_t n = job.n, width = n / kSide + 2;
  // The last square is filled up with a rank that no span holds.
  std::vector<std::uint16_t> on_a(n + kSide, UINT16_MAX), on_b(on_a), totals(width * width);
  staged(
      n, [&](std::size_t a) { return job.rank_on_b[a]; },
      [&](std::size_t a, std::size_t b) {
        on_a[b] = static_cast<std::uint16_t>(a);
        on_b[a] = static_cast<std::uint16_t>(b);
        ++totals[(a / kSide + 1) * width + b / kSide + 1];
      });
  for (std::size_t row = width; row < totals.size(); row += width) {
    int sum = 0;
    for (std::size_t at = row; at < row + width; ++at)
      totals[at] = static_cast<std::uint16_t>((sum += totals[at]) + totals[at - width]);
  }
  // What each point in an end's half of a square adds, as the end moves out from the nearest line.
  alignas(64) std::int16_t signs[kSide][kHalf] = {};
  for (std::size_t end = 0; end < kHalf; ++end) {
    std::fill(signs[end], signs[end] + end, 1);
    std::fill(signs[kHalf + end] + end, signs[kHalf + end] + kHalf, -1);
  }

  const auto line = [](std::size_t end) CAUSENT_LAMBDA { return (end + kHalf) / kSide; };
  // Adds up to the points whose `ranks` are from `low` up to `high`, between `ends` less those
  // between the lines nearest to them.
  const auto strips = [&](const std::uint16_t* ranks, Span ends, std::size_t low,
                          std::size_t high) CAUSENT_LAMBDA {
    // The offset lets one signed comparison test both sides.
    const Ranks from = Ranks::all(static_cast<std::uint16_t>(low + 0x8000));
    const Counts size = Counts::all(static_cast<std::int16_t>(high - low - 0x8000));
    const auto strip = [&](std::size_t end) CAUSENT_LAMBDA {
      const Ranks offsets = Ranks::load(ranks + end / kHalf * kHalf) - from;
      return (Counts::of([&](std::size_t i) CAUSENT_LAMBDA { return offsets.parts[i]; }) < size) &
             Counts::load(signs[end % kSide]);
    };
    return strip(ends.high) - strip(ends.low);
  };
  for (std::size_t i = 0; i < n; ++i) {
    const Span a = job.a_spans[i], b = job.b_spans[on_b[i]];
    const std::uint16_t *low = &totals[line(a.low) * width], *high = &totals[line(a.high) * width];
    job.counts[i] = high[line(b.high)] - high[line(b.low)] - low[line(b.high)] + low[line(b.low)] +
                    total(strips(on_b.data(), a, b.low, b.high) +
                          strips(on_a.data(), b, line(a.low) * kSide, line(a.high) * kSide));
  }
}

/// The table grows with the square of the points, and its ranks have 16 bits.
void count_in_rectangles(const PlaneJob& job) {
  if (job.n < 3000) return count_on_grid<32>(job);
  if (job.n < 65536 - 64) return count_on_grid<64>(job);
  sweep(job);
}
