#pragma once

#include <cstddef>
#include <memory>

namespace causent::detail {

/// Returns memory that starts a line of the cache.
std::shared_ptr<void> room_for(std::size_t bytes);

/// Numbers that start on a cache line. They are left uninitialised, so that their page faults fall
/// to the threads that fill them.
class Aligned {
 public:
  explicit Aligned(std::size_t size) : room_(room_for(size * sizeof(double))) {}
  double* data() const { return static_cast<double*>(room_.get()); }

 private:
  std::shared_ptr<void> room_;
};

}  // namespace causent::detail
