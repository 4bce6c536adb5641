"""Threads: how many, and work spread over them."""

import functools
import itertools
import os
import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import threadpoolctl
lazy import joblib

from .._core import Workers
from .checks import whole


def count_workers(workers: Any, rows: int) -> int:
    """Return the threads for a job that looks at about `rows` rows in all."""
    if workers is not None:
        return min(whole("workers", workers, 1), 1024)
    if rows < 2000:
        return 1
    return _cpus(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0)


@functools.cache
def _cpus(affinity: int) -> int:
    """Return the CPUs that the affinity and a container's quota allow. Asking takes a while."""
    return int(joblib.cpu_count())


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


def spread[Item, Result](
    task: Callable[[Item, Workers], Result],
    items: Iterable[Item],
    total: int,
    count: int,
    done: Callable[[Item, Result], object],
) -> None:
    """Run task(item, workers) for `total` items on `count` threads; call `done` on this one."""
    threads = max(1, min(count, total))
    each, left = Workers(count // threads), iter(items)
    with serial_blas():
        if threads == 1:
            for item in left:
                done(item, task(item, each))
            return
        # Not a ThreadPoolExecutor: it queues every item, and Python's exit waits for them.
        lock, results = threading.Lock(), queue.SimpleQueue[tuple[Item, Result] | BaseException]()

        def take() -> list[Item]:
            with lock:
                return list(itertools.islice(left, 1))

        def work() -> None:
            try:
                while taken := take():
                    each.poll()
                    results.put((taken[0], task(taken[0], each)))
            except BaseException as error:
                results.put(error)

        pool = [threading.Thread(target=work) for _ in range(threads)]
        try:
            for thread in pool:
                thread.start()
            for _ in range(total):
                if isinstance(result := results.get(), BaseException):
                    raise result
                done(*result)
        finally:  # after Ctrl-C or an error, the other threads stop at their next native call
            each.cancel()
            for thread in filter(threading.Thread.is_alive, pool):
                thread.join()
