"""Threads: how many, and work spread over them."""

import functools
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import Any, TypeVar

import threadpoolctl

from .._core import Workers
from .checks import whole

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def count_workers(workers: Any, rows: int) -> int:
    """Return the threads for a job that looks at about `rows` rows in all."""
    if workers is not None:
        return min(whole("workers", workers, 1), 1024)
    if rows < 2000:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@functools.cache
def _libraries() -> Any:
    return threadpoolctl.ThreadpoolController()


class _SerialBlas:
    """Holds BLAS to one thread while any call of ours runs: results must not depend on it."""

    def __init__(self) -> None:
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._lock = threading.Lock()
        self._users = 0

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if self._users == 0:
                self._limit = _libraries().limit(limits=1, user_api="blas")
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if self._users == 0:
                    self._limit.restore_original_limits()


serial_blas = _SerialBlas()


def spread(
    task: Callable[[_Item, Workers], _Result],
    items: Sequence[_Item],
    count: int,
    done: Callable[[_Item, _Result], object] = lambda item, result: None,
) -> None:
    """Run task(item, workers) on `count` threads in all; call `done` on this one as each ends."""
    threads = max(1, min(count, len(items)))
    each = Workers(count // threads)
    with serial_blas():
        if threads == 1:
            for item in items:
                done(item, task(item, each))
            return
        with ThreadPoolExecutor(threads) as pool:
            try:
                futures = {pool.submit(task, item, each): item for item in items}
                for future in as_completed(futures):
                    done(futures[future], future.result())
            finally:  # after Ctrl-C or an error, the other threads stop at their next native call
                each.cancel()
                pool.shutdown(cancel_futures=True)
