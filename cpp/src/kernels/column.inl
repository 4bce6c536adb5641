// Summaries of one column. NaNs are passed over.

/// Calls add(values) for each packet of rows. The last is filled up with NaN.
template <class Add>
CAUSENT_INLINE void for_packets(View<double> column, Add add) {
  const std::size_t n = column.rows();
  const auto packet = [](auto value) CAUSENT_LAMBDA {
    return Lanes::of([&](std::size_t part) CAUSENT_LAMBDA {
      Lanes::Vector values{};
#pragma GCC unroll 4
      for (std::size_t l = 0; l < Lanes::kWidth; ++l) values[l] = value(part * Lanes::kWidth + l);
      return values;
    });
  };
  std::size_t i = 0;
  if (n > 1 && &column(1) == &column(0) + 1) {
    for (; i + kPacket <= n; i += kPacket) add(Lanes::load(&column(i)));
  }
  for (; i + kPacket <= n; i += kPacket)
    add(packet([&](std::size_t l) CAUSENT_LAMBDA { return column(i + l); }));
  add(packet([&](std::size_t l) CAUSENT_LAMBDA { return i + l < n ? column(i + l) : NAN; }));
}

std::pair<double, double> extent(View<double> column) {
  Lanes low = Lanes::all(HUGE_VAL), high = Lanes::all(-HUGE_VAL);
  for_packets(column, [&](const Lanes& values) CAUSENT_LAMBDA {
    low = min(values, low);  // a NaN in first place is passed over
    high = max(values, high);
  });
  return {smallest(low), largest(high)};
}

/// Sums are taken relative to the column's range, so that no scale or offset costs precision.
Moments moments(View<double> column) {
  const auto [low, high] = extent(column);
  if (!(low < high)) return {low, 0, 0};
  const double range = high - low, scale = 1 / std::max(range, 1e-300);
  const Lanes lows = Lanes::all(low), scales = Lanes::all(scale);
  Lanes sums{}, squares{};
  Flags counts{};
  for_packets(column, [&](const Lanes& values) CAUSENT_LAMBDA {
    counts = counts - (values == values);
    sums = sums + where(values == values, (values - lows) * scales, Lanes{});
  });
  const double n = static_cast<double>(total(counts)), mean = total(sums) / n;
  for_packets(column, [&](const Lanes& values) CAUSENT_LAMBDA {
    const Lanes off = (values - lows) * scales - Lanes::all(mean);
    squares = squares + where(off == off, off * off, Lanes{});
  });
  return {low + mean / scale, std::sqrt(total(squares) / n) / scale, range};
}
