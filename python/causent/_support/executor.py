"""Work spread over a `concurrent.futures.Executor`, without sending the data with every item.

An executor cannot broadcast. So a call names its task by a key, and a process that lacks the task
says so. Of the calls that one process turns down in a round, one is sent again with the task, which
whoever runs it keeps; the others follow without. This also serves workers that join late.
"""

import os
import pickle
import queue
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from functools import cache, partial
from typing import Any, NamedTuple

from .._core import Workers
from .threads import serial_blas

# After so many refusals an item brings the task, so it finishes however calls are dealt out.
_MOST_REFUSALS = 3

_Task = Callable[[Any, Workers], Any]
_tasks: dict[str, tuple[_Task, Workers]] = {}
_IMPORT = uuid.uuid4().hex


class _Lacking(NamedTuple):
    process: tuple[str, int]


def distribute(
    executor: Executor,
    task: _Task,
    items: Sequence[Any],
    threads: int,
    done: Callable[[Any, Any], object],
) -> None:
    """Call done(item, task(item, workers)) here, as each item finishes there."""
    key, packed = uuid.uuid4().hex, cache(partial(pickle.dumps, task))
    pending: dict[Future[Any], tuple[Any, int]] = {}
    finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
    supplied = set()

    def submit(item: Any, refusals: int, payload: bytes | None) -> None:
        future = executor.submit(_run, key, item, threads, refusals, payload)
        pending[future] = item, refusals
        future.add_done_callback(finished.put)

    def collect(future: Future[Any]) -> None:
        (item, refusals), result = pending.pop(future), future.result()
        if not isinstance(result, _Lacking):
            done(item, result)
            return
        bring = (result, refusals) not in supplied or refusals + 1 >= _MOST_REFUSALS
        supplied.add((result, refusals))
        submit(item, refusals + 1, packed() if bring else None)

    workers = Workers(threads)
    _tasks[key] = task, workers  # threads need no copy
    try:
        for item in items:
            submit(item, 0, None)
            while not finished.empty():  # an executor may block in `submit` until there is room
                collect(finished.get())
        while pending:
            collect(finished.get())
    finally:
        _tasks.pop(key, None)
        workers.cancel()  # after Ctrl-C or an error, threads stop at their next native call
        for future in pending:
            future.cancel()


def _run(key: str, item: Any, threads: int, refusals: int, payload: bytes | None) -> Any:
    """`refusals` makes each call unlike the last, which Dask would answer from memory."""
    held = _tasks.get(key)
    if held is None:
        if payload is None:
            return _Lacking((_IMPORT, os.getpid()))
        _tasks.clear()  # a worker holds one task's data at most
        held = _tasks[key] = pickle.loads(payload), Workers(threads)
    task, workers = held
    with serial_blas():
        return task(item, workers)
