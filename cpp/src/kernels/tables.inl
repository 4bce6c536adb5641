// Products of a few long series. BLAS would spend most of its time in copying them into its own
// layout, and could not take a lag as a mere offset.

template <class T>
using Native = Pack<T, CAUSENT_VECTOR_BYTES / sizeof(T)>;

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

template <class T>
CAUSENT_INLINE T sum_of_lanes(Native<T> lanes) {
  T sum = 0;
#pragma GCC unroll 16
  for (std::size_t lane = 0; lane < Native<T>::kWidth; lane += 2)
    sum += lanes[lane] + lanes[lane + 1];
  return sum;
}

/// kA series of `a` from i on, with each of `b`, over the times from `first` to `end`.
template <std::size_t kA, std::size_t kB, class T>
void product_strip(const ProductJob<T>& job, std::size_t i, std::size_t first, std::size_t end) {
  const std::size_t width = job.b.size(), last = job.lower ? i + kA : width;
  for (std::size_t j = 0; j < last; j += kB) {
    const T *a[kA], *b[kB];
    for (std::size_t r = 0; r < kA; ++r) a[r] = job.a[i + r];
    for (std::size_t c = 0; c < kB; ++c) b[c] = job.b[std::min(j + c, width - 1)];
    Native<T> sums[kA][kB] = {};
    std::size_t t = first;
    for (; t + Native<T>::kWidth <= end; t += Native<T>::kWidth) {
      Native<T> held[kB];
#pragma GCC unroll 16
      for (std::size_t c = 0; c < kB; ++c) held[c] = Native<T>::load(b[c] + t);
#pragma GCC unroll 16
      for (std::size_t r = 0; r < kA; ++r) {
        const Native<T> one = Native<T>::load(a[r] + t);
#pragma GCC unroll 16
        for (std::size_t c = 0; c < kB; ++c) sums[r][c] = multiply_add<T>(one, held[c], sums[r][c]);
      }
    }
    T totals[kA][kB];
#pragma GCC unroll 16
    for (std::size_t k = 0; k < kA * kB; ++k)
      totals[k / kB][k % kB] = sum_of_lanes<T>(sums[k / kB][k % kB]);
    for (std::size_t r = 0; r < kA; ++r) {
      for (std::size_t c = 0; c < kB && j + c < width; ++c) {
        for (std::size_t rest = t; rest < end; ++rest) totals[r][c] += a[r][rest] * b[c][rest];
        job.out[(i + r) * width + j + c] += totals[r][c];
      }
    }
  }
}

template <class T>
void add_products(const ProductJob<T>& job) {
  constexpr std::size_t kChunk = 4096 / sizeof(T);  // a strip then stays in the first cache
  for (std::size_t first = 0; !job.a.empty() && first < job.length; first += kChunk) {
    const std::size_t end = std::min(first + kChunk, job.length);
    std::size_t i = 0;
    for (; i + 4 <= job.a.size(); i += 4) product_strip<4, 3>(job, i, first, end);
    for (; i + 2 <= job.a.size(); i += 2) product_strip<2, 4>(job, i, first, end);
    if (i < job.a.size()) product_strip<1, 7>(job, i, first, end);
  }
}

/// kOut results from i on, kVectors at a time.
template <std::size_t kOut, std::size_t kVectors>
void blend_strip(const BlendJob& job, std::size_t i, std::size_t t, std::size_t end) {
  using Many = Native<double>;
  constexpr std::size_t kAhead = 48;
  const double* const slopes = job.slopes + i * job.basis.size();
  const double* const* const basis = job.basis.data();
  const std::size_t width = job.basis.size();
  std::size_t used = 0;  // the slopes of a triangle end in zeros
  for (std::size_t r = 0; r < kOut; ++r) {
    for (std::size_t j = width; j > used; --j) used = slopes[r * width + j - 1] != 0 ? j : used;
  }
  for (; t + kVectors * Many::kWidth <= end; t += kVectors * Many::kWidth) {
    Many sums[kOut][kVectors];
#pragma GCC unroll 16
    for (std::size_t k = 0; k < kOut * kVectors; ++k) {
      const std::size_t r = k / kVectors, v = k % kVectors;
      sums[r][v] = job.base.empty() ? Many{} : Many::load(job.base[i + r] + t + v * Many::kWidth);
    }
    for (std::size_t j = 0; j < used; ++j) {
      Many held[kVectors];
#pragma GCC unroll 16
      for (std::size_t v = 0; v < kVectors; ++v)
        held[v] = Many::load(basis[j] + t + v * Many::kWidth);
      // The processor cannot follow so many series by itself.
      for (std::size_t ahead = 0; ahead < kVectors * Many::kWidth; ahead += 8)
        __builtin_prefetch(basis[j] + t + ahead + kAhead);
#pragma GCC unroll 16
      for (std::size_t r = 0; r < kOut; ++r) {
        const Many slope = Many::all(slopes[r * width + j]);
#pragma GCC unroll 16
        for (std::size_t v = 0; v < kVectors; ++v)
          sums[r][v] = multiply_add<double>(slope, held[v], sums[r][v]);
      }
    }
#pragma GCC unroll 16
    for (std::size_t k = 0; k < kOut * kVectors; ++k)
      sums[k / kVectors][k % kVectors].store(job.out[i + k / kVectors] + t +
                                             k % kVectors * Many::kWidth);
  }
  if constexpr (kVectors > 1) return blend_strip<kOut, 1>(job, i, t, end);
  for (; t < end; ++t) {
    for (std::size_t r = kOut; r-- > 0;) {
      double sum = job.base.empty() ? 0 : job.base[i + r][t];
      for (std::size_t j = 0; j < used; ++j) sum += slopes[r * width + j] * basis[j][t];
      job.out[i + r][t] = sum;
    }
  }
}

void blend(const BlendJob& job) {
  constexpr std::size_t kChunk = 384;  // a multiple of each strip's step
  for (std::size_t first = 0; !job.out.empty() && first < job.length; first += kChunk) {
    const std::size_t end = std::min(first + kChunk, job.length);
    std::size_t i = job.out.size();
    while (i >= 4) blend_strip<4, 3>(job, i -= 4, first, end);
    if (i >= 2) blend_strip<2, 4>(job, i -= 2, first, end);
    if (i > 0) blend_strip<1, 8>(job, 0, first, end);
  }
}

ScoreSums score_sums(const double* axis, const double* response, const double* weights,
                     std::size_t length) {
  using Many = Native<double>;
  Many sum{}, sandwich{}, cubes{}, fourth{};
  const auto add = [&](Many q, Many r, Many s) CAUSENT_LAMBDA {
    const Many square = q * q, product = q * r;
    sum = sum + product;
    sandwich = multiply_add<double>(square, s, sandwich);
    cubes = multiply_add<double>(square, product, cubes);
    fourth = multiply_add<double>(square, square, fourth);
  };
  const auto alone = [](double value) CAUSENT_LAMBDA { return Many{{Many::Vector{value}}}; };
  std::size_t t = 0;
  for (; t + Many::kWidth <= length; t += Many::kWidth)
    add(Many::load(axis + t), Many::load(response + t), Many::load(weights + t));
  for (; t < length; ++t) add(alone(axis[t]), alone(response[t]), alone(weights[t]));
  return {sum_of_lanes<double>(sum), sum_of_lanes<double>(sandwich), sum_of_lanes<double>(cubes),
          sum_of_lanes<double>(fourth)};
}

constexpr TableKernels kTableKernels{CAUSENT_VECTOR_BYTES, add_products<double>,
                                     add_products<float>, blend, score_sums};
