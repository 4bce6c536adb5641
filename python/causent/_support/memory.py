"""Memory: batches of a bounded size, and the refusal of a table that cannot fit."""

import contextlib
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path

BATCH = 2**22  # numbers in one batch: 32 MB, enough for a matrix product to run at full speed
_RESERVE = 4 * 8 * BATCH  # bytes for the batches that the work holds beside its tables

_CGROUPS, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def batches(count: int, size: int) -> list[slice]:
    """Cut `count` items, of `size` numbers each, into runs of at most one batch or one item."""
    step = max(1, BATCH // max(size, 1))
    return [slice(first, min(first + step, count)) for first in range(0, count, step)]


def require_memory(what: str, *shape: int, itemsize: int = 8) -> None:
    """Refuse to make the table `what`, if it cannot fit beside all that the process holds now.

    Call it just before making the table. Linux grants an allocation that cannot fit, and kills the
    process when it is filled.
    """
    needed = math.prod(shape) * itemsize
    if needed > 8 * BATCH and needed > (left := _memory_left() - _RESERVE):
        raise MemoryError(
            f"{what} ({' x '.join(map(str, shape))} numbers) would need {needed / 1e9:.3g} GB, but "
            f"this process may use only {max(left, 0) / 1e9:.3g} GB more; use fewer rows, "
            "variables, lags, surrogates or workers"
        )


def _memory_left() -> float:
    """Return the least that the machine, the control groups and `ulimit -v` leave this process."""
    if sys.platform == "win32":
        return math.inf  # Windows does not overcommit, so an allocation that cannot fit fails
    import resource

    page, mapped, resident = os.sysconf("SC_PAGE_SIZE"), 0, 0
    with contextlib.suppress(OSError):
        mapped, resident = (int(n) * page for n in Path("/proc/self/statm").read_text().split()[:2])
    left = min([os.sysconf("SC_PHYS_PAGES") * page, *_cgroup_limits()]) - resident
    cap = resource.getrlimit(resource.RLIMIT_AS)[0]
    return left if cap == resource.RLIM_INFINITY else min(left, cap - mapped)


def _cgroup_limits() -> Iterator[int]:
    """Yield the limits of this process's control group and of those above it, in versions 2 and 1.

    A container shows its limit at the root. Slurm and systemd put theirs further down.
    """
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else []:
        _, controllers, path = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        name, group = "memory.limit_in_bytes" if controllers else "memory.max", Path(path[1:])
        for folder in [group, *group.parents]:
            with contextlib.suppress(OSError, ValueError):  # no such file, or "max"
                yield int((_CGROUPS / controllers / folder / name).read_text())
