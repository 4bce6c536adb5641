#pragma once

#include <cstddef>
#include <memory>

namespace causent::detail {

/// Returns memory like `room_for`, and first of all what this thread gave up last. That is still in
/// the cache, whereas the allocator hands long blocks back to the system and faults them in again.
std::shared_ptr<void> recycled_room(std::size_t bytes);

}  // namespace causent::detail
