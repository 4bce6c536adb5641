"""Executors, checkpoints and saved networks."""

import json
import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import causent as ce

FORMATS = Path(__file__).parents[1] / "formats"
DATA = np.random.RandomState(0).normal(size=(300, 6))
DATA[1:, 1] += DATA[:-1, 0]
NAMED = ce.Network(["a", 1, ("b", 2)], [ce.Link(("b", 2), 1, 1, 0.5, None, 99)], "nats", 7)


def test_processes_give_the_same_network():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert ce.discover(DATA, rng=0, executor=pool) == ce.discover(DATA, rng=0)


def test_dask_gives_the_same_network_when_a_worker_is_killed(tmp_path):
    distributed = pytest.importorskip("distributed")
    path, killed = tmp_path / "run.json", []
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        cluster.get_client() as client,
    ):
        victim = next(iter(client.run(os.getpid).values()))

        class Killing(Executor):
            calls = 0

            def submit(self, *call):
                self.calls += 1
                future = client.get_executor().submit(*call)
                if self.calls == DATA.shape[1] + 2:
                    os.kill(victim, 9)
                    killed.append(victim)
                return future

        network = ce.discover(DATA, rng=0, executor=Killing(), checkpoint=path)
    assert killed
    assert network == ce.discover(DATA, rng=0)


def test_a_checkpoint_resumes_and_refuses_other_calls(tmp_path, capsys):
    path = tmp_path / "run.json"
    network = ce.discover(DATA, rng=3, checkpoint=path)
    saved = json.loads(path.read_text())
    path.write_text(json.dumps(saved | {"finished": saved["finished"][:2]}))
    assert ce.discover(DATA, checkpoint=path, progress=True) == network
    assert "2/6" in capsys.readouterr().err
    for name, value in {"data": DATA[1:], "alpha": 0.01, "rng": 4, "estimator": ce.KSG(5)}.items():
        with pytest.raises(ValueError, match=f"other {name}"):
            ce.discover(**{"data": DATA, name: value}, checkpoint=path)


def test_a_checkpoint_spares_other_files(tmp_path):
    (path := tmp_path / "notes").write_text("mine")
    with pytest.raises(ValueError, match="not a causent checkpoint"):
        ce.discover(DATA, checkpoint=path)
    assert path.read_text() == "mine"


def test_names_keep_their_types(tmp_path):
    NAMED.save(tmp_path / "net.json")
    assert ce.Network.load(tmp_path / "net.json") == NAMED
    with pytest.raises(TypeError, match="cannot be saved"):
        ce.Network([b"a"], [], "nats", 0).save(tmp_path / "net.json")


@pytest.mark.filterwarnings("ignore:the checkpoint .* is from causent")
def test_version_1_opens(tmp_path):
    assert ce.Network.load(FORMATS / "network-1.json") == NAMED
    path = shutil.copy(FORMATS / "checkpoint-1.json", tmp_path)
    network = ce.discover(np.rint(DATA[:, :2] * 100), checkpoint=path)
    assert (network.seed, network.adjacency()[0, 1]) == (5, True)
    assert network.settings["lags"] == [1]
    old = ce.Network.load(FORMATS / "network-1.json")
    assert (old.p_values, old.shared, old.settings) == (None, None, None)


def test_a_link_at_lag_0_of_version_1_has_no_direction(tmp_path):
    saved = json.loads((FORMATS / "network-1.json").read_text("utf-8"))
    saved["links"][0]["lag"] = 0
    (tmp_path / "net.json").write_text(json.dumps(saved))
    assert not ce.Network.load(tmp_path / "net.json").links[0].directed


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_killed_run_resumes_to_the_identical_network(tmp_path):
    path = tmp_path / "run.json"
    np.save(tmp_path / "data.npy", DATA)
    script = """
import os, numpy as np, causent as ce
replace = os.replace
def replace_or_die(temporary, path, saves=[]):
    saves.append(path)
    os.kill(os.getpid(), 9) if len(saves) == 4 else replace(temporary, path)
os.replace = replace_or_die
ce.discover(np.load("data.npy"), checkpoint="run.json", workers=1)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -9
    cut_short = path.read_text("utf-8")
    resumed = ce.discover(DATA, checkpoint=path)
    assert str(resumed.seed) in cut_short
    assert len(path.read_text("utf-8")) > len(cut_short)
    assert resumed == ce.discover(DATA, rng=resumed.seed)


@pytest.mark.parametrize("call", [ce.discover, ce.pairwise])
@pytest.mark.parametrize("terminal", [False, True])
def test_by_default_a_long_run_shows_a_bar_only_on_a_terminal(call, terminal, monkeypatch, capsys):
    monkeypatch.setattr("causent._support.progress._PATIENCE", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    call(DATA)
    assert ("%|" in capsys.readouterr().err) == terminal
