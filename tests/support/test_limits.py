"""Past a limit, or past the memory allowed, a call refuses before it starts."""

import subprocess
import sys

import numpy as np
import pytest

import causent as ce
from causent._support import memory, threads

X, Y = np.random.default_rng(0).normal(size=(2, 100))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ce.entropy(np.broadcast_to(0, 2**31)), "2147483648 rows, and the limit"),
        (
            lambda: ce.discover(np.zeros((1300, 5001), np.uint8)),
            "5001 columns, and the limit is 5000",
        ),
        (lambda: ce.discover(np.c_[X, Y], max_lag=10**9), "at most 10000"),
        (lambda: ce.discover(np.c_[X, Y], lags=range(10**12)), "1 to 10000 lags"),
        (lambda: ce.discover(np.c_[X, Y], alpha=1e-9), "at least 1e-06"),
        (lambda: ce.transfer_entropy(X, Y, src_hist_len=10**9), "at most 10000"),
        (lambda: ce.transfer_entropy(X, Y).statistical_test(10**9), "at most 10000000"),
        (lambda: ce.KSG(10**6), "at most 10000"),
        (lambda: ce.Binned(10**9), "at most 10000000"),
    ],
)
def test_limits(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
def test_under_a_cap_large_jobs_are_refused_and_small_ones_run():
    script = """
import resource, numpy as np, causent as ce
data = np.random.default_rng(0).normal(size=(500_000, 4))
x, y = data.T[:2]
ce.discover(data[:200], workers=2)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**30, used + 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for call in (
    lambda: ce.transfer_entropy(x, y, src_hist_len=1000),
    lambda: ce.transfer_entropy(x, y, estimator=ce.Binned(2), dest_hist_len=100).statistical_test(),
    lambda: ce.discover(data.ravel(), max_lag=100, method="shift"),
    lambda: ce.pairwise(data.reshape(2000, -1), lags=range(1, 200)),
):
    try:
        call()
    except MemoryError as error:
        print(error)
print(ce.transfer_entropy(*data[:200_000].T[:2], estimator="gaussian").statistical_test().method)
print(ce.discover(data[:20_000], alpha=0.001, rng=0, workers=2))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    *refusals, method, network, _ = run.stdout.splitlines()
    assert len(refusals) == 4
    assert all("GB, but this process may use only" in line for line in refusals)
    assert (method, network) == ("auto", "Network of 4 variables and 0 links")


@pytest.mark.skipif(sys.platform == "win32", reason="has no control groups")
@pytest.mark.parametrize(
    ("membership", "file"),
    [
        ("0::/", "memory.max"),
        ("0::/slurm/job_7/step_0", "slurm/job_7/memory.max"),
        ("5:cpu:/\n4:memory:/user.slice/run", "memory/user.slice/run/memory.limit_in_bytes"),
    ],
)
def test_a_limit_anywhere_above_the_process_counts(membership, file, tmp_path, monkeypatch):
    (tmp_path / "cgroup").write_text(membership + "\n")
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "cgroup")
    (tmp_path / file).write_text("max\n")
    memory.require_memory("a table", 10**7)
    (tmp_path / file).write_text(f"{5 * 10**7}\n")
    with pytest.raises(MemoryError, match="a table"):
        memory.require_memory("a table", 10**7)


@pytest.mark.parametrize("options", [{"estimator": "gaussian"}, {"threshold": 0.1}], ids=str)
def test_the_size_of_a_batch_changes_no_result(options, monkeypatch):
    data = np.random.default_rng(0).normal(size=(400, 6))
    data[2:, 1] += data[:-2, 4]
    data[:, 5] = data[:, 2]

    def links():
        with pytest.warns(ce.CausentWarning, match="column 2 of data and column 5 of data"):
            network = ce.discover(data, max_lag=2, rng=0, **options)
        return [(link.source, link.target, link.lag, link.value) for link in network.links]

    expected = links()
    monkeypatch.setattr(memory, "BATCH", 100)
    assert links() == expected != []


def test_workers_follow_a_containers_quota(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 37)
    threads._cpus.cache_clear()
    assert threads.count_workers(None, 10**6) == 37
    threads._cpus.cache_clear()
