// Included once for each instruction set, inside that set's namespace.
#include "kernels/pack.inl"

#include "kernels/walk.inl"

#include "kernels/column.inl"
#include "kernels/count.inl"
#include "kernels/line.inl"
#include "kernels/nearest.inl"
#include "kernels/sweep.inl"
#include "kernels/tables.inl"
#include "kernels/tally.inl"

#include "kernels/distances.inl"
#include "kernels/grid.inl"
#include "kernels/outlier.inl"
#include "kernels/shells.inl"

#include "kernels/batch.inl"

constexpr Kernels kKernels{kName,        kTableKernels,
                           nearest,      count,
                           uncount,      extent,
                           moments,      settle,
                           within,       count_in_rectangles,
                           batch,        tally,
                           largest_byte, {narrow<std::int32_t>, narrow<std::int64_t>}};
