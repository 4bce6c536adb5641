"""The peers, each called as its manual says, on one thread."""

import contextlib
import functools
import importlib.util
import io
from pathlib import Path
from typing import Any

import numpy as np

from systems import Array, Pairs

K = 4


@functools.cache
def _kraskov() -> Any:
    import jpype

    if not jpype.isJVMStarted():
        jar = Path(importlib.util.find_spec("idtxl").origin).with_name("infodynamics.jar")
        jpype.startJVM(classpath=[str(jar)])
    return jpype.JPackage("infodynamics.measures.continuous.kraskov")


def _jidt(x: Array, y: Array, z: Array) -> Any:
    import jpype

    parts = [x[:, None], y[:, None], z][: 3 if z.size else 2]
    name = ("Conditional" if z.size else "") + "MutualInfoCalculatorMultiVariateKraskov1"
    calculator = getattr(_kraskov(), name)()
    calculator.setProperty("k", str(K))
    calculator.setProperty("NUM_THREADS", "1")
    calculator.initialise(*(part.shape[1] for part in parts))
    calculator.setObservations(*(jpype.JArray.of(np.ascontiguousarray(part)) for part in parts))
    return calculator


def jidt(x: Array, y: Array, z: Array) -> float:
    return _jidt(x, y, z).computeAverageLocalOfObservations()


def jidt_null(x: Array, y: Array, z: Array, count: int) -> Array:
    return np.array(_jidt(x, y, z).computeSignificance(1, count).distribution)


def ennemi(x: Array, y: Array, z: Array) -> float:
    from ennemi import estimate_mi

    return estimate_mi(y, x, k=K, cond=z if z.size else None, max_threads=1).item()


def tigramite(x: Array, y: Array, z: Array) -> float:
    from tigramite.independence_tests.cmiknn import CMIknn

    roles = np.array([0, 1] + [2] * z.shape[1])
    test = CMIknn(knn=K, transform="standardize", workers=1)
    return test.get_dependence_measure(np.vstack([x, y, z.T]), roles)


def infomeasure(x: Array, y: Array, z: Array) -> float:
    from infomeasure import mutual_information

    x, y, z = ((v - v.mean(axis=0)) / v.std(axis=0) for v in (x, y, z))
    return mutual_information(x, y, approach="ksg", k=K, **({"cond": z} if z.size else {}))


def sklearn(x: Array, y: Array, z: Array) -> float:
    from sklearn.feature_selection import mutual_info_regression

    return mutual_info_regression(x[:, None], y, n_neighbors=K, random_state=0).item()


def pyinform(source: Array, dest: Array, history: int) -> float:
    from pyinform import transfer_entropy

    return transfer_entropy(source, dest, k=history)


def cedar(data: Array, max_lag: int) -> Pairs:
    """causalts's CEDAR, with the nonlinear test RCoT."""
    import pandas
    import torch
    from causalts import run_cedar
    from causalts.ci_tests import create_ci_test

    torch.set_num_threads(1)
    test = create_ci_test("rcot", data, device="cpu", num_f=100, num_f2=10)
    with contextlib.redirect_stdout(io.StringIO()):
        graph = run_cedar(pandas.DataFrame(data), test, max_lag, include_C=False).cg_tig
    return {(int(s), int(t)) for s, t in np.argwhere(graph[..., 1:].any(axis=2))}


def andrey(data: Array, max_lag: int) -> Pairs:
    """andrey's PCMCI, with partial correlation, at 1%."""
    from andrey import pcmci

    found = pcmci(data, tau_max=max_lag, pc_alpha=0.2, alpha_level=0.01).structure
    return {(s, t) for lag in range(1, max_lag + 1) for s, t, _ in found.lag(lag).oriented_edges()}


def pcmci(data: Array, max_lag: int, same_time: bool = False) -> Pairs:
    """PCMCI or PCMCI+, with partial correlation, at 1%. `data` may be (trials, time, variables)."""
    from tigramite.data_processing import DataFrame
    from tigramite.independence_tests.parcorr import ParCorr
    from tigramite.pcmci import PCMCI

    frame = DataFrame(data, analysis_mode="multiple" if data.ndim == 3 else "single")
    search = PCMCI(frame, ParCorr())
    if same_time:
        graph = search.run_pcmciplus(tau_min=0, tau_max=max_lag, pc_alpha=0.01)["graph"]
    else:
        graph = search.run_pcmci(tau_min=1, tau_max=max_lag, alpha_level=0.01)["graph"]
    linked = np.isin(graph, ["-->", "o-o", "x-x"]).any(axis=2)
    return {(int(s), int(t)) for s, t in np.argwhere(linked) if s != t}
