"""causent beside its peers, on one thread each. Run it through bench/run."""

from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np
import scipy.sparse

import causent as ce
import peers
import systems
from runs import cross_links
from systems import Array
from timing import duration, header, row, run_sections, sample, timed


def _estimate(x: Array, y: Array, z: Array) -> ce.Estimate:
    return ce.mutual_information(x, y, cond=z if z.size else None, workers=1)


def _summary(ratios: list[float]) -> None:
    print(f"\nGeometric mean {geometric_mean(ratios):.3g}x, least {min(ratios):.3g}x")


def estimates() -> None:
    """A peer that takes twice as long as the fastest is not run on more rows."""
    header("Columns in Z", "Rows", "Fastest peer", "Its time", "causent", "Ratio")
    ratios = []
    for conditions in (0, 1, 2, 4, 8):
        rivals = [peers.jidt, peers.ennemi, peers.tigramite, peers.infomeasure]
        rivals += [] if conditions else [peers.sklearn]
        for rival in rivals:  # imports, and Java's compiler
            for _ in range(10):
                rival(*sample(1000, conditions))
        for rows in (1000, 10_000, 100_000):
            data, times = sample(rows, conditions), {}
            ours, estimate = timed(_estimate, *data)
            for rival in rivals:
                times[rival], value = timed(rival, *data)
                assert abs(value - estimate.value) < 1e-3, (rival.__name__, value, estimate)
            best = min(times, key=times.get)
            rivals = [rival for rival in rivals if times[rival] < 2 * times[best]]
            ratios.append(times[best] / ours)
            cells = best.__name__, duration(times[best]), duration(ours), f"{ratios[-1]:.3g}x"
            row(conditions, f"{rows:,}", *cells)
    _summary(ratios)


def _null(x: Array, y: Array, z: Array) -> Array:
    return _estimate(x, y, z).statistical_test(199, "permutation_test", rng=0).null_distribution


def tests() -> None:
    """On 10,000 rows JIDT runs 19 surrogates, and its time is scaled to 199."""
    header("Columns in Z", "Rows", "JIDT", "causent", "Ratio")
    ratios = []
    for conditions in (1, 2, 4, 8):
        peers.jidt_null(*sample(1000, conditions), 30)
        for rows, count in ((1000, 199), (10_000, 19)):
            data = sample(rows, conditions)
            ours, null = timed(_null, *data)
            theirs, expected = timed(peers.jidt_null, *data, count)
            assert abs(null.mean() - expected.mean()) < 4 * null.std() * np.sqrt(2 / count)
            theirs *= 200 / (count + 1)
            ratios.append(theirs / ours)
            row(conditions, f"{rows:,}", duration(theirs), duration(ours), f"{ratios[-1]:.3g}x")
    _summary(ratios)


def networks() -> None:
    header("Search", "Variables x rows", "Peer", "Its time", "Its F1", "causent", "F1", "Ratio")
    rng = np.random.default_rng(2027)
    for title, rival, system, estimator, shapes in [
        ("Default", peers.cedar, systems.nonlinear, None, [(10, 1000), (50, 1000)]),
        (
            "Gaussian",
            peers.andrey,
            systems.linear,
            "gaussian",
            [(20, 1000), (100, 1000), (10, 100_000)],
        ),
    ]:
        search = partial(ce.discover, max_lag=2, estimator=estimator, workers=1)
        warm = system(rng, 3, 300)[0]
        rival(warm, 2), search(warm)
        for count, rows in shapes:
            data, true, _ = system(rng, count, rows)
            (ours, network), (theirs, found) = timed(search, data), timed(rival, data, 2)
            f1s = [f"{systems.f1(links, true):.2f}" for links in (found, cross_links(network))]
            cells = duration(theirs), f1s[0], duration(ours), f1s[1], f"{theirs / ours:.2g}x"
            row(title, f"{count} x {rows:,}", rival.__name__, *cells)


def symbols() -> None:
    """Of int32, which PyInform need not convert."""
    sizes = 100_000, 10_000_000
    header("Symbols", "History", *(f"{w}, {n:,} rows" for n in sizes for w in ("causent", "Ratio")))
    for alphabet, history in (2, 1), (2, 6), (2, 8), (4, 4), (12, 1), (12, 2):
        cells = []
        for rows in sizes:
            x, noise = np.random.default_rng(rows).integers(alphabet, size=(2, rows), dtype="i4")
            y = np.maximum(np.roll(x, 1), noise)
            options = {"dest_hist_len": history, "base": 2, "workers": 1}
            ours, estimate = timed(ce.transfer_entropy, x, y, **options)
            theirs, value = timed(peers.pyinform, x, y, history)
            assert abs(value - estimate.value) < 1e-9
            cells += duration(ours), f"{theirs / ours:.2g}x"
        row(alphabet, history, *cells)


def _numpy_loop(adjacency: Any, epsilon: float, steps: int, x: Array) -> Array:
    totals = adjacency.sum(axis=0)
    driven = (totals > 0).astype(float)
    c = scipy.sparse.diags(1 / np.where(totals, totals, 1)) @ adjacency.T
    states = np.empty((steps, len(x)))
    for t in range(steps):
        states[t] = x
        f = 4 * x * (1 - x)
        x = f + epsilon * (c @ f - driven * f)
    return states


def simulator() -> None:
    header("Network", "Steps", "numpy loop", "causent", "Ratio")
    rng = np.random.default_rng(0)
    cases = {"Chain of 3": (np.eye(3, k=1), 100_000)}
    for degree in (2, 10):
        edges = (rng.random((1000, 1000)) < degree / 1000) & ~np.eye(1000, dtype=bool)
        cases[f"1,000 nodes, {degree} edges each"] = scipy.sparse.csr_array(edges * 1.0), 10_000
    for title, (adjacency, steps) in cases.items():
        x0 = rng.random(adjacency.shape[0])
        ours, states = timed(ce.simulate.oscillators, adjacency, 0.3, steps, discard=0, x0=x0)
        theirs, expected = timed(_numpy_loop, adjacency, 0.3, steps, x0)
        assert np.allclose(states[:10], expected[:10])
        row(title, f"{steps:,}", duration(theirs), duration(ours), f"{theirs / ours:.3g}x")


if __name__ == "__main__":
    run_sections(__doc__, [estimates, tests, networks, symbols, simulator])
