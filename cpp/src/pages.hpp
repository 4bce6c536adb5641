#pragma once

#include <memory>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace causent::detail {

/// Reserves room, in huge pages where the system has them. On long series, faulting small pages in
/// and looking them up takes a good part of the time.
template <class T>
void reserve_large(std::vector<T>& values, std::size_t size) {
  values.reserve(size);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{1} << 21;
  void* start = values.data();
  std::size_t bytes = values.capacity() * sizeof(T);
  if (std::align(kHugePage, kHugePage, start, bytes)) madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

template <class T>
std::vector<T> large_vector(std::size_t size, T value = {}) {
  std::vector<T> values;
  reserve_large(values, size);
  values.resize(size, value);
  return values;
}

}  // namespace causent::detail
