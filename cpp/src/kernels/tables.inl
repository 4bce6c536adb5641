// Products of a few long series. BLAS would spend most of its time in copying them into its own
// layout, and could not take a lag as a mere offset. T is the type of the arithmetic.

template <class T>
using Native = Pack<T, CAUSENT_VECTOR_BYTES / sizeof(T)>;

/// The rows that one vector holds. A lane of whole numbers has two, each in 16 bits.
template <class T>
using Whole = std::integral_constant<std::size_t, Native<T>::kWidth * (1 + std::is_integral_v<T>)>;

/// a b + c, in one rounding where the instruction set has that.
template <class T>
CAUSENT_INLINE Native<T> multiply_add(Native<T> a, Native<T> b, Native<T> c) {
#if defined(__x86_64__) && CAUSENT_VECTOR_BYTES == 32
  if constexpr (sizeof(T) == 8) {
    return {{_mm256_fmadd_pd(a.parts[0], b.parts[0], c.parts[0])}};
  } else {
    return {{_mm256_fmadd_ps(a.parts[0], b.parts[0], c.parts[0])}};
  }
#else
  return a * b + c;
#endif
}

template <>
CAUSENT_INLINE Native<std::int32_t> multiply_add(Native<std::int32_t> a, Native<std::int32_t> b,
                                                 Native<std::int32_t> c) {
  using Vector = Native<std::int32_t>::Vector;
  const Vector x = a.parts[0], y = b.parts[0];
#if defined(__x86_64__) && CAUSENT_VECTOR_BYTES == 32
  return {{c.parts[0] + (Vector)_mm256_madd_epi16((Integers)x, (Integers)y)}};
#else
  const auto low = [](Vector pair) { return ((pair & 0xffff) ^ 0x8000) - 0x8000; };
  return {{c.parts[0] + low(x) * low(y) + (x >> 16) * (y >> 16)}};
#endif
}

template <class T, class Count>
CAUSENT_INLINE Native<T> load_rows(const std::int16_t* from, Count) {
  Native<T> lanes = Native<T>::load(from);
#if defined(__x86_64__)
  __asm__("" : "+x"(lanes.parts[0]));  // else GCC loads it again for each product
#endif
  return lanes;
}

/// Returns `count` numbers, and then zeros.
template <class T, class Count>
CAUSENT_INLINE Native<T> load_rows(const float* from, Count count) {
#if defined(__x86_64__) && CAUSENT_VECTOR_BYTES == 32
  const auto mask = _mm256_cmpgt_epi32(_mm256_set1_epi32(static_cast<int>(count)),
                                       _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  constexpr bool kAll = std::is_same_v<Count, Whole<T>>;
  if constexpr (sizeof(T) == 8) {
    return {{_mm256_cvtps_pd(kAll ? _mm_loadu_ps(from)
                                  : _mm_maskload_ps(from, _mm256_castsi256_si128(mask)))}};
  } else {
    return {{kAll ? _mm256_loadu_ps(from) : _mm256_maskload_ps(from, mask)}};
  }
#else
  T lanes[Native<T>::kWidth] = {};
  for (std::size_t lane = 0; lane < count; ++lane) lanes[lane] = from[lane];
  return Native<T>::load(lanes);
#endif
}

template <class T, class Count>
CAUSENT_INLINE void store_rows(Native<T> lanes, float* to, Count count) {
  typedef float Singles __attribute__((vector_size(Native<T>::kWidth * sizeof(float))));
  const Singles singles = __builtin_convertvector(lanes.parts[0], Singles);
  std::memcpy(to, &singles, count * sizeof(float));
}

template <class T>
CAUSENT_INLINE double sum_of_lanes(Native<T> lanes) {
  typedef T Half __attribute__((vector_size(CAUSENT_VECTOR_BYTES / 2)));
  Half halves[2];
  lanes.store(halves);
  const Half folded = halves[0] + halves[1];
  T sum = folded[0];
#pragma GCC unroll 16
  for (std::size_t lane = 1; lane < Native<T>::kWidth / 2; ++lane) sum += folded[lane];
  return sum;
}

/// Calls use(first, count) for each vector of the rows from `t` to `end`.
template <class T, class Use>
CAUSENT_INLINE void for_vectors(std::size_t t, std::size_t end, Use use) {
  for (; t + Whole<T>() <= end; t += Whole<T>()) use(t, Whole<T>());
  if (t < end) use(t, end - t);
}

/// kA series of `a` from i on, with those of `b` from j on, over the times from `first` to `end`.
template <class T, std::size_t kA, std::size_t kB, class Stored>
void product_strip(const ProductJob<Stored>& job, std::size_t i, std::size_t j, std::size_t first,
                   std::size_t end) {
  // A sum waits for its last term, so a few series are taken at several times side by side.
  constexpr std::size_t kSums = kA * kB, kTimes = kSums > 4 ? 1 : kSums > 2 ? 2 : 4;
  const std::size_t width = job.b.size(), last = job.lower ? i + kA : width;
  for (; j + kB <= last; j += kB) {
    const Stored *a[kA], *b[kB];
    for (std::size_t r = 0; r < kA; ++r) a[r] = job.a[i + r];
    for (std::size_t c = 0; c < kB; ++c) b[c] = job.b[j + c];
    Native<T> sums[kTimes][kA][kB] = {};
    const auto add = [&](std::size_t own, std::size_t t, auto count) CAUSENT_LAMBDA {
      Native<T> held[kB];
#pragma GCC unroll 16
      for (std::size_t c = 0; c < kB; ++c) held[c] = load_rows<T>(b[c] + t, count);
#pragma GCC unroll 16
      for (std::size_t r = 0; r < kA; ++r) {
        const Native<T> one = load_rows<T>(a[r] + t, count);
#pragma GCC unroll 16
        for (std::size_t c = 0; c < kB; ++c)
          sums[own][r][c] = multiply_add<T>(one, held[c], sums[own][r][c]);
      }
    };
    std::size_t t = first;
    for (; kTimes > 1 && t + kTimes * Whole<T>() <= end; t += kTimes * Whole<T>()) {
#pragma GCC unroll 16
      for (std::size_t own = 0; own < kTimes; ++own) add(own, t + own * Whole<T>(), Whole<T>());
    }
    for_vectors<T>(t, end, [&](std::size_t at, auto count) CAUSENT_LAMBDA { add(0, at, count); });
#pragma GCC unroll 16
    for (std::size_t k = 0; k < kSums; ++k) {
      const std::size_t r = k / kB, c = k % kB;
#pragma GCC unroll 16
      for (std::size_t own = 1; own < kTimes; ++own)
        sums[0][r][c] = sums[0][r][c] + sums[own][r][c];
      job.out[(i + r) * width + j + c] += sum_of_lanes<T>(sums[0][r][c]);
    }
  }
  if constexpr (kB > 1) {
    if (j < last) product_strip<T, kA, kB - 1>(job, i, j, first, end);
  }
}

template <class T, class Stored>
void add_products(const ProductJob<Stored>& job) {
  // Whole numbers need a register for each product, before it is added.
  constexpr std::size_t kChunk = ProductJob<Stored>::kChunk, kWide = std::is_integral_v<T> ? 2 : 3;
  for (std::size_t first = 0; !job.a.empty() && first < job.length; first += kChunk) {
    const std::size_t end = std::min(first + kChunk, job.length);
    std::size_t i = 0;
    for (; i + 4 <= job.a.size(); i += 4) product_strip<T, 4, kWide>(job, i, 0, first, end);
    for (; i + 2 <= job.a.size(); i += 2) product_strip<T, 2, 4>(job, i, 0, first, end);
    if (i < job.a.size()) product_strip<T, 1, 8>(job, i, 0, first, end);
  }
}

/// kOut results from i on, kVectors at a time. Their slopes past the `used` ones are 0.
template <class T, std::size_t kOut, std::size_t kVectors>
void blend_strip(const BlendJob& job, const T* slopes, std::size_t used, std::size_t i,
                 std::size_t t, std::size_t end) {
  constexpr std::size_t kAhead = 96, kWidth = Native<T>::kWidth;
  const float* const* const basis = job.basis.data();
  const std::size_t width = job.basis.size();
  const auto step = [&](auto vectors, std::size_t first, auto count) CAUSENT_LAMBDA {
    constexpr std::size_t kSome = decltype(vectors)::value;
    Native<T> sums[kOut][kSome] = {};
    if (!job.base.empty()) {
#pragma GCC unroll 16
      for (std::size_t k = 0; k < kOut * kSome; ++k) {
        const std::size_t r = k / kSome, v = k % kSome;
        sums[r][v] = load_rows<T>(job.base[i + r] + first + v * kWidth, count);
      }
    }
    for (std::size_t j = 0; j < used; ++j) {
      Native<T> held[kSome];
#pragma GCC unroll 16
      for (std::size_t v = 0; v < kSome; ++v)
        held[v] = load_rows<T>(basis[j] + first + v * kWidth, count);
      // The processor cannot follow so many series by itself.
      for (std::size_t ahead = 0; ahead < kSome * kWidth; ahead += 16)
        __builtin_prefetch(basis[j] + first + ahead + kAhead);
#pragma GCC unroll 16
      for (std::size_t r = 0; r < kOut; ++r) {
        const Native<T> slope = Native<T>::all(slopes[r * width + j]);
#pragma GCC unroll 16
        for (std::size_t v = 0; v < kSome; ++v)
          sums[r][v] = multiply_add<T>(slope, held[v], sums[r][v]);
      }
    }
#pragma GCC unroll 16
    for (std::size_t k = 0; k < kOut * kSome; ++k) {
      const std::size_t r = k / kSome, v = k % kSome;
      store_rows<T>(sums[r][v], job.out[i + r] + first + v * kWidth, count);
    }
  };
  for (; t + kVectors * kWidth <= end; t += kVectors * kWidth)
    step(std::integral_constant<std::size_t, kVectors>(), t, Whole<T>());
  for_vectors<T>(t, end, [&](std::size_t first, auto count) CAUSENT_LAMBDA {
    step(std::integral_constant<std::size_t, 1>(), first, count);
  });
}

template <class T>
void blend(const BlendJob& job) {
  constexpr std::size_t kChunk = 384;  // a multiple of each strip's step
  const std::size_t count = job.out.size(), width = job.basis.size();
  const std::vector<T> slopes(job.slopes, job.slopes + count * width);
  std::vector<std::size_t> used(count + 1);  // by so many rows; those of a triangle end in zeros
  for (std::size_t i = 0; i < count; ++i) {
    for (used[i + 1] = width; used[i + 1] > used[i] && slopes[i * width + used[i + 1] - 1] == 0;)
      --used[i + 1];
  }
  for (std::size_t first = 0; count > 0 && first < job.length; first += kChunk) {
    const std::size_t end = std::min(first + kChunk, job.length);
    for (std::size_t i = count; i > 0;) {
      const std::size_t size = i >= 4 ? 4 : std::min<std::size_t>(i, 2), most = used[i];
      const auto strip = size == 4   ? blend_strip<T, 4, 3>
                         : size == 2 ? blend_strip<T, 2, 4>
                                     : blend_strip<T, 1, 8>;
      i -= size;
      strip(job, slopes.data() + i * width, most, i, first, end);
    }
  }
}

ScoreSums score_sums(const float* axis, const float* response, const float* weights,
                     std::size_t length) {
  constexpr std::size_t kChunk = 1024;  // longer sums would lose digits
  using Many = Native<float>;
  ScoreSums all{};
  for (std::size_t first = 0; first < length; first += kChunk) {
    Many sum{}, sandwich{}, cubes{}, fourth{};
    const std::size_t end = std::min(first + kChunk, length);
    for_vectors<float>(first, end, [&](std::size_t t, auto count) CAUSENT_LAMBDA {
      const Many q = load_rows<float>(axis + t, count), square = q * q;
      const Many product = q * load_rows<float>(response + t, count);
      sum = sum + product;
      sandwich = multiply_add<float>(square, load_rows<float>(weights + t, count), sandwich);
      cubes = multiply_add<float>(square, product, cubes);
      fourth = multiply_add<float>(square, square, fourth);
    });
    all.sum += sum_of_lanes<float>(sum), all.sandwich += sum_of_lanes<float>(sandwich);
    all.cubes += sum_of_lanes<float>(cubes), all.fourth += sum_of_lanes<float>(fourth);
  }
  return all;
}

constexpr TableKernels kTableKernels{CAUSENT_VECTOR_BYTES,
                                     {add_products<float>, add_products<double>},
                                     add_products<std::int32_t>,
                                     {blend<float>, blend<double>},
                                     score_sums};
