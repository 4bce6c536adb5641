// A fixed number of lanes, held in as many native vectors as that takes. The lane count is the
// same for every instruction set, so all of them do the same arithmetic in the same order.

template <class T, std::size_t N>
struct Pack {
  typedef T Vector __attribute__((vector_size(CAUSENT_VECTOR_BYTES)));
  static constexpr std::size_t kLanes = N, kWidth = CAUSENT_VECTOR_BYTES / sizeof(T),
                               kParts = N / kWidth;
  /// A comparison's result: all bits set, which is -1, in the lanes where it holds.
  using Mask = Pack<std::conditional_t<sizeof(T) == 8, std::int64_t,
                                       std::conditional_t<sizeof(T) == 4, std::int32_t, T>>,
                    N>;

  template <class Part>
  static CAUSENT_INLINE Pack of(Part part) {
    Pack pack;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kParts; ++i) pack.parts[i] = (Vector)part(i);
    return pack;
  }
  static CAUSENT_INLINE Pack all(T value) {
    return of([&](std::size_t) CAUSENT_LAMBDA { return value - Vector{}; });
  }
  static CAUSENT_INLINE Pack load(const void* from) {
    return of([&](std::size_t i) CAUSENT_LAMBDA {
      Vector part;
      std::memcpy(&part, static_cast<const char*>(from) + i * sizeof part, sizeof part);
      return part;
    });
  }
  CAUSENT_INLINE void store(void* to) const {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kParts; ++i)
      std::memcpy(static_cast<char*>(to) + i * sizeof(Vector), &parts[i], sizeof(Vector));
  }
  CAUSENT_INLINE T operator[](std::size_t lane) const {
    return parts[lane / kWidth][lane % kWidth];
  }

  Vector parts[kParts];
};

#define CAUSENT_LANEWISE(name, Result, expression)                              \
  template <class T, std::size_t N, class P = Pack<T, N>>                       \
  CAUSENT_INLINE Result name(const Pack<T, N>& left, const Pack<T, N>& right) { \
    using R = Result;                                                           \
    return R::of([&](std::size_t i) CAUSENT_LAMBDA {                            \
      const typename P::Vector a = left.parts[i], b = right.parts[i];           \
      return expression;                                                        \
    });                                                                         \
  }
CAUSENT_LANEWISE(operator+, P, a + b)
CAUSENT_LANEWISE(operator-, P, a - b)
CAUSENT_LANEWISE(operator*, P, (a * b))
CAUSENT_LANEWISE(operator&, P, (a & b))
CAUSENT_LANEWISE(operator|, P, a | b)

// The few operations that compilers do not derive well from generic vector code.
#if defined(__x86_64__) && CAUSENT_VECTOR_BYTES == 32
#define CAUSENT_X86(name) _mm256_##name
using Integers = __m256i;
#elif defined(__x86_64__)
#define CAUSENT_X86(name) _mm_##name
using Integers = __m128i;
#endif

#ifdef CAUSENT_X86
using Doubles = Pack<double, 4>::Vector;
inline Doubles lesser(Doubles a, Doubles b) { return CAUSENT_X86(min_pd)(a, b); }
inline Doubles greater(Doubles a, Doubles b) { return CAUSENT_X86(max_pd)(a, b); }
#if CAUSENT_VECTOR_BYTES == 32
inline Doubles under(Doubles a, Doubles b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
inline Doubles at_most(Doubles a, Doubles b) { return _mm256_cmp_pd(a, b, _CMP_LE_OQ); }
#else
inline Doubles under(Doubles a, Doubles b) { return _mm_cmplt_pd(a, b); }
inline Doubles at_most(Doubles a, Doubles b) { return _mm_cmple_pd(a, b); }
#endif
#endif
template <class Vector>
Vector lesser(Vector a, Vector b) {
  return a < b ? a : b;
}
template <class Vector>
Vector greater(Vector a, Vector b) {
  return a > b ? a : b;
}
template <class Vector>
auto under(Vector a, Vector b) {
  return a < b;
}
template <class Vector>
auto at_most(Vector a, Vector b) {
  return a <= b;
}

CAUSENT_LANEWISE(min, P, lesser(a, b))
CAUSENT_LANEWISE(max, P, greater(a, b))
CAUSENT_LANEWISE(operator<, typename P::Mask, under(a, b))
CAUSENT_LANEWISE(operator<=, typename P::Mask, at_most(a, b))
CAUSENT_LANEWISE(operator==, typename P::Mask, a == b)
#undef CAUSENT_LANEWISE

template <std::size_t N>
CAUSENT_INLINE Pack<double, N> sqrt(const Pack<double, N>& a) {
  return Pack<double, N>::of([&](std::size_t i) CAUSENT_LAMBDA {
#ifdef CAUSENT_X86
    return CAUSENT_X86(sqrt_pd)(a.parts[i]);
#else
    return typename Pack<double, N>::Vector{std::sqrt(a.parts[i][0]), std::sqrt(a.parts[i][1])};
#endif
  });
}

/// One bit for each byte of a vector of comparison results.
template <class Vector>
CAUSENT_INLINE std::uint32_t byte_bits(Vector mask) {
#ifdef CAUSENT_X86
  return static_cast<std::uint32_t>(CAUSENT_X86(movemask_epi8)((Integers)mask));
#else
  std::uint64_t halves[2];
  std::memcpy(halves, &mask, sizeof halves);
  const auto gather = [](std::uint64_t h) {
    return static_cast<std::uint32_t>((h & 0x8040201008040201) * 0x0101010101010101 >> 56);
  };
  return gather(halves[0]) | gather(halves[1]) << 8;
#endif
}
#undef CAUSENT_X86

template <class T, std::size_t N>
CAUSENT_INLINE bool any(const Pack<T, N>& mask) {
  auto either = mask.parts[0];
#pragma GCC unroll 16
  for (std::size_t i = 1; i < Pack<T, N>::kParts; ++i) either |= mask.parts[i];
  return byte_bits(either) != 0;
}

/// The number of lanes in which a comparison holds.
CAUSENT_INLINE std::uint32_t count_set(const Pack<std::int64_t, 8>& mask) {
  // Each part gives its own share of one vector's bytes.
  constexpr std::size_t kParts = Pack<std::int64_t, 8>::kParts, kShare = 64 / kParts;
  Pack<std::int64_t, 8>::Vector merged{};
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kParts; ++i)
    merged |= mask.parts[i] & std::int64_t{0xff} << i * kShare;
  return static_cast<std::uint32_t>(__builtin_popcount(byte_bits(merged)));
}

template <class T, std::size_t N>
CAUSENT_INLINE Pack<T, N> operator~(const Pack<T, N>& mask) {
  return Pack<T, N>::of([&](std::size_t i) CAUSENT_LAMBDA { return ~mask.parts[i]; });
}

template <class T, std::size_t N>
CAUSENT_INLINE Pack<T, N> where(const typename Pack<T, N>::Mask& mask, const Pack<T, N>& yes,
                                const Pack<T, N>& no) {
  using Bits = typename Pack<T, N>::Mask::Vector;
  return Pack<T, N>::of([&](std::size_t i) CAUSENT_LAMBDA {
    return (mask.parts[i] & (Bits)yes.parts[i]) | (~mask.parts[i] & (Bits)no.parts[i]);
  });
}

/// |a - b|
template <class T, std::size_t N>
CAUSENT_INLINE Pack<T, N> apart(const Pack<T, N>& a, const Pack<T, N>& b) {
  if constexpr (std::is_unsigned_v<T>) {
    return max(a, b) - min(a, b);
  } else {
    using Bits = typename Pack<T, N>::Mask::Vector;
    const Pack<T, N> sign = Pack<T, N>::all(T(-0.0)), difference = a - b;
    return Pack<T, N>::of([&](std::size_t i) CAUSENT_LAMBDA {
      return (Bits)difference.parts[i] & ~(Bits)sign.parts[i];
    });
  }
}

template <class T, std::size_t N>
CAUSENT_INLINE T largest(const Pack<T, N>& pack) {
  using One = Pack<T, Pack<T, N>::kWidth>;
  One folded{{pack.parts[0]}};
  for (std::size_t i = 1; i < Pack<T, N>::kParts; ++i) folded = max(folded, One{{pack.parts[i]}});
  T most = folded[0];
  for (std::size_t lane = 1; lane < One::kWidth; ++lane) most = std::max(most, folded[lane]);
  return most;
}

template <class T, std::size_t N>
CAUSENT_INLINE T total(const Pack<T, N>& pack) {
  T lanes[N], sum = 0;
  pack.store(lanes);
#pragma GCC unroll 1
  for (std::size_t lane = 0; lane < N; ++lane) sum += lanes[lane];
  return sum;
}

template <class T, std::size_t N>
CAUSENT_INLINE T smallest(const Pack<T, N>& pack) {
  return 0 - largest(Pack<T, N>{} - pack);  // negated, a 0 would come out as -0
}
