// Included once for each instruction set, inside that set's namespace.
#include "kernels/pack.inl"

#include "kernels/walk.inl"

#include "kernels/batch.inl"
#include "kernels/count.inl"
#include "kernels/nearest.inl"
#include "kernels/sweep.inl"
#include "kernels/tables.inl"

constexpr Kernels kKernels{kName, kTableKernels, nearest, count, uncount, sweep, batch};
