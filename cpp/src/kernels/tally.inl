// Symbols as bytes, and the number of rows in each of their joint states.

template <class T>
bool narrow(const T* __restrict from, std::size_t count, std::uint8_t* __restrict to) {
  T bits = 0;
  for (std::size_t i = 0; i < count; ++i) {
    bits |= from[i];
    to[i] = static_cast<std::uint8_t>(from[i]);
  }
  return bits >> 8 == 0;
}

std::uint8_t largest_byte(const std::uint8_t* values, std::size_t count) {
  std::uint8_t most = 0;
  for (std::size_t i = 0; i < count; ++i) most = std::max(most, values[i]);
  return most;
}

/// Writes, for each of `rows` rows from `first` on, the byte whose digits are the columns' symbols.
CAUSENT_INLINE void join_bytes(const ByteColumn* begin, const ByteColumn* end, std::size_t first,
                               std::size_t rows, std::uint8_t* joined) {
  // No digit carries into the next row's byte, so two rows share each multiplication.
  using Pairs = Pack<std::uint16_t, 2 * CAUSENT_VECTOR_BYTES>;
  std::size_t i = 0;
  for (; i + sizeof(Pairs) <= rows; i += sizeof(Pairs)) {
    Pairs digits{};
    for (const ByteColumn* column = begin; column != end; ++column)
      digits = digits * Pairs::all(column->alphabet) + Pairs::load(column->values + first + i);
    digits.store(joined + i);
  }
  for (; i < rows; ++i) {
    joined[i] = 0;
    for (const ByteColumn* column = begin; column != end; ++column)
      joined[i] =
          static_cast<std::uint8_t>(joined[i] * column->alphabet + column->values[first + i]);
  }
}

/// The narrower the key, the more rows an instruction takes.
template <class Key>
std::vector<std::uint32_t> tally_by(const std::vector<ByteColumn>& columns, std::size_t n,
                                    std::size_t cells) {
  // Rows take turns among copies of the table, or each count would wait for the one before it.
  constexpr std::size_t kCopies = 4, kChunk = 1024;
  const std::size_t gap = cells <= 1024 ? cells : 0;
  std::vector<std::uint32_t> joint(cells + (kCopies - 1) * gap);
  for (std::size_t first = 0; first < n; first += kChunk) {
    const std::size_t rows = std::min(kChunk, n - first);
    Key keys[kChunk] = {};
    for (const ByteColumn *next = columns.data(), *end = next + columns.size(); next != end;) {
      const ByteColumn* const begin = next;
      Key states = 1;
      for (; next != end && states * next->alphabet <= 256; ++next) states *= next->alphabet;
      std::uint8_t joined[kChunk];
      join_bytes(begin, next, first, rows, joined);
      for (std::size_t i = 0; i < rows; ++i)
        keys[i] = static_cast<Key>(keys[i] * states + joined[i]);
    }
    std::size_t i = 0;
    for (; i + kCopies <= rows; i += kCopies) {
      for (std::size_t copy = 0; copy < kCopies; ++copy)
        ++(joint.data() + copy * gap)[keys[i + copy]];
    }
    for (; i < rows; ++i) ++joint[keys[i]];
  }
  for (std::size_t copy = 1; copy < kCopies; ++copy) {
    for (std::size_t cell = 0; cell < gap; ++cell) joint[cell] += joint[copy * gap + cell];
  }
  joint.resize(cells);
  return joint;
}

std::vector<std::uint32_t> tally(const std::vector<ByteColumn>& columns, std::size_t n,
                                 std::size_t cells) {
  return cells <= 65536 ? tally_by<std::uint16_t>(columns, n, cells)
                        : tally_by<std::uint32_t>(columns, n, cells);
}
