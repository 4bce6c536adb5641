"""Threads, fork, Ctrl-C and instruction sets."""

import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import threadpoolctl

import causent as ce

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")

PRELUDE = """
import os, signal, threading, time, numpy as np, causent as ce
from concurrent.futures import ThreadPoolExecutor
data = np.random.default_rng(0).normal(size=(3000, 3))
data[1:, 1] += data[:-1, 0] ** 2
def job():
    estimate = ce.transfer_entropy(*data.T[:2], workers=2)
    return estimate.value, ce.discover(data, rng=0, workers=2).links
"""


def run(script, **environment):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    env = os.environ | environment
    return subprocess.run(
        command, env=env, check=True, timeout=120, capture_output=True, text=True
    ).stdout


def test_python_threads_get_the_same_values_and_blas_is_restored():
    data = np.random.default_rng(0).normal(size=(400, 3)).cumsum(axis=1)
    data[:, 1] = np.roll(data[:, 1], 1)
    expected, before = ce.discover(data, rng=0), threadpoolctl.threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: ce.discover(data, rng=0), range(6))) == [expected] * 6
    assert threadpoolctl.threadpool_info() == before


@posix
def test_a_forked_child_works_after_a_threaded_call():
    script = """
    expected = job()
    if (child := os.fork()) == 0:
        os._exit(0 if job() == expected else 1)
    print(os.waitpid(child, 0)[1])
    """
    assert run(script) == "0\n"


@posix
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    "call",
    [
        "ce.mutual_information(big[:, :10], big[:, 10:], workers=workers)",
        "ce.transfer_entropy(*data.T[:2], workers=workers).statistical_test(10**6, 'local')",
        "ce.discover(big[:20000], max_lag=10, alpha=1e-4, workers=workers)",
        "with ThreadPoolExecutor(workers) as pool: "
        "ce.discover(big[:20000], method='local', alpha=1e-4, executor=pool)",
    ],
)
def test_ctrl_c_ends_a_long_call_and_the_next_works(call, workers):
    """Each call would run far past the timeout."""
    script = f"""
    workers, big = {workers}, np.random.default_rng(0).normal(size=(400_000, 20))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        {call}
    except KeyboardInterrupt:
        print(ce.transfer_entropy(*data.T[:2], workers=workers).value > 0.1)
    """
    assert run(script) == "True\n"


@pytest.mark.parametrize(
    "call",
    [
        "ce.transfer_entropy(*data.T[:2])",
        "ce.mutual_information(big[:, :10], big[:, 10:], workers=2)",
        "ce.discover(big[:20000], method='local', workers=2)",
    ],
)
def test_python_exits_cleanly_while_a_daemon_thread_is_in_a_call(call):
    script = f"""
    big = np.random.default_rng(0).normal(size=(100_000, 20))
    class Slow:  # Python's exit takes long enough for the thread to ask for the GIL
        def __del__(self, sleep=time.sleep):
            sleep(0.3)
    def forever():
        while True:
            {call}
    import sys, types
    sys.modules["slow"] = types.ModuleType("slow")
    sys.modules["slow"].held = Slow()
    threading.Thread(target=forever, daemon=True).start()
    time.sleep(0.5)
    print("done")
    """
    assert run(script) == "done\n"


def test_the_baseline_instructions_give_the_same_network():
    """An estimate is the same to the last bit. The model's sums differ in their rounding."""
    script = "print(job()[0], *(x for k in job()[1] for x in (k.source, k.lag, k.value, k.effect)))"
    baseline, chosen = (
        np.array(run(script, CAUSENT_SIMD=name).split(), float) for name in ("baseline", "")
    )
    assert baseline[0] == chosen[0]
    assert baseline == pytest.approx(chosen, rel=1e-5)
