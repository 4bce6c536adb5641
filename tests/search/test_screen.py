"""The quick look at all sources loses nothing that the full test of each would find."""

import numpy as np
import pytest

import causent as ce
from causent._search import selection
from situations import ar, follow, lag

SHAPES = {
    "line": lambda x, y: 0.25 * x,
    "square": lambda x, y: 0.25 * x**2,
    "wave": lambda x, y: 0.5 * np.sin(4 * x),
    "times its own past": lambda x, y: 0.3 * np.tanh(x) * y,
    "phase": lambda x, y: 0.6 * np.sin(2 * (x - y)),
}


def among_many(shape, seed=0):
    rng = np.random.default_rng(seed)
    data = rng.normal(size=(1000, 60))
    for t in range(2, 1000):
        data[t, 0] += shape(data[t - 2, 41], data[t - 1, 0])
    return data


@pytest.mark.parametrize("shape", SHAPES)
def test_a_weak_link_is_found_among_many(shape):
    network = ce.discover(among_many(SHAPES[shape]), lags=[1, 2], targets=0)
    assert (41, 2) in [(link.source, link.lag) for link in network.links]


def test_a_source_that_is_nearly_a_parent_gets_the_full_test():
    rng = np.random.default_rng(0)
    data = ar(rng, 1000, 30)
    data[:, 2] = data[:, 1] + 0.05 * rng.normal(size=1000)
    data[:, 0] = follow(rng, lag(data[:, 1]) + 6 * lag(data[:, 2] - data[:, 1]))
    assert {link.source for link in ce.discover(data, lags=1, targets=0).links} == {0, 1, 2}


def test_quick_scores_are_near_the_full_ones(monkeypatch):
    data = among_many(SHAPES["line"])
    quick = ce.discover(data, lags=[1, 2], targets=0)
    monkeypatch.setattr(selection, "_LEAST_LEVEL", 1)
    full = ce.discover(data, lags=[1, 2], targets=0)
    assert quick.links == full.links
    assert not np.array_equal(quick.scores[:, 0], full.scores[:, 0])
    assert np.abs(quick.scores - full.scores)[:, 0].mean() < 0.1
