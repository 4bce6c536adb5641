// Included once for each instruction set, inside that set's namespace.
#include "kernels/pack.inl"

#include "kernels/walk.inl"

#include "kernels/batch.inl"
#include "kernels/count.inl"
#include "kernels/nearest.inl"
#include "kernels/sweep.inl"

constexpr Kernels kKernels{kName, nearest, count, uncount, sweep, batch};
