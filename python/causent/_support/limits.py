"""How much may be asked. docs/recordings.md lists these limits."""

import contextlib
import math
import os
import sys
from pathlib import Path

MOST_ROWS = 2**31 - 1
MOST_VARIABLES = 5000
MOST_LAGS = 10_000  # candidate lags, and the length of a history
MOST_NEIGHBOURS = 10_000
MOST_BINS = 10**7
MOST_TESTS = 10**7
LEAST_ALPHA = 1e-6


def require_memory(numbers: float, work: str, remedy: str) -> None:
    """Refuse `work` that holds about so many 8-byte numbers at once, if they cannot fit."""
    needed = 8 * numbers
    if needed > 2**26 and needed > (allowed := _memory_allowed()):
        raise MemoryError(
            f"{work} needs about {needed / 1e9:.3g} GB, but this process may use only "
            f"{allowed / 1e9:.3g} GB; {remedy}"
        )


def _memory_allowed() -> float:
    """Return the least of the machine's memory, the container's, and what `ulimit -v` leaves."""
    if sys.platform == "win32":
        return math.inf  # Windows does not overcommit, so an allocation that cannot fit fails
    import resource

    page = os.sysconf("SC_PAGE_SIZE")
    limits = [os.sysconf("SC_PHYS_PAGES") * page]
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup", name).read_text()))
    if (cap := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        with contextlib.suppress(OSError):
            cap -= int(Path("/proc/self/statm").read_text().split()[0]) * page
        limits.append(cap)
    return min(limits)
