import signal
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

from causent import _core
from causent.simulate import anticipatory, oscillators

ONE_WAY = [[0, 1], [0, 0]]
BOTH_WAYS = [[0, 1], [1, 0]]


def logistic(x, a=4.0):
    return a * x * (1 - x)


def henon(states):
    x, y = states.T
    return np.column_stack([1 - 1.4 * x**2 + y, 0.3 * x])


def sine(own, neighbour):
    return 0.1 * np.sin(neighbour - 2 * own)


def naive_step(x, adjacency, epsilon, f=logistic, g=None, normalize=True):
    c = np.array(adjacency, dtype=float).T
    np.fill_diagonal(c, 0)
    mapped = f(x)
    result = mapped.copy()
    for i, j in np.argwhere(c):
        pull = g(x[i], x[j]) if g else mapped[j] - mapped[i]
        result[i] += epsilon * c[i, j] / (c[i].sum() if normalize else 1) * pull
    return result


def assert_follows(states, *system, **options):
    """Compare step by step, as chaos would magnify rounding over a whole run."""
    expected = [naive_step(x, *system, **options) for x in states[:-1]]
    assert_allclose(states[1:], expected, rtol=0, atol=1e-14)


def network(nodes):
    """Uneven degrees, a diagonal to ignore, and a node that nothing drives."""
    rng = np.random.default_rng(0)
    weights = rng.random((nodes, nodes)) * (rng.random((nodes, nodes)) < rng.random(nodes))
    weights[:, nodes // 2] = 0
    return weights + np.eye(nodes)


@pytest.mark.parametrize("nodes", [1, 2, 3, 4, 5, 8, 23])
@pytest.mark.parametrize("a", [3.7, 4.0])
def test_logistic_network(nodes, a):
    states = oscillators(network(nodes), 0.2, 50, a=a, rng=0)
    assert states.shape == (50, nodes)
    assert_follows(states, network(nodes), 0.2, f=lambda x: logistic(x, a))


@pytest.mark.parametrize("shape", [(7,), (7, 1), (7, 3)])
@pytest.mark.parametrize(
    "options",
    [{}, {"normalize": False}, {"f": np.cos}, {"f": np.cos, "g": sine}, {"g": lambda x, y: -x * y}],
)
def test_options_and_vector_states(shape, options):
    x0 = np.random.default_rng(1).uniform(0.2, 0.4, shape)
    states = oscillators(network(7), 1e-3, 5, x0=x0, discard=0, **options)
    assert states.shape == (5, *shape)
    assert_array_equal(states[0], x0)
    assert_follows(states, network(7), 1e-3, **options)


def test_components_may_interact():
    x0 = np.random.default_rng(1).uniform(0, 0.1, (2, 5)).T
    states = oscillators(network(5), 0.1, 100, x0=x0, f=henon)
    assert_follows(states, network(5), 0.1, f=henon)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("kind", [scipy.sparse.coo_array, scipy.sparse.coo_matrix])
def test_sparse_equals_dense(form, kind):
    assert_array_equal(
        oscillators(kind(network(9)).asformat(form), 0.2, 200, blink=0.7, rng=0),
        oscillators(network(9), 0.2, 200, blink=0.7, rng=0),
    )


def test_repeated_and_zero_entries_are_merged_on_a_copy():
    sparse = scipy.sparse.coo_array(([1.0, 2, 0, 3], ([1, 0, 2, 1], [2, 2, 0, 2])), shape=(3, 3))
    assert_array_equal(
        oscillators(sparse, 0.2, 200, blink=0.7, rng=0),
        oscillators(sparse.toarray(), 0.2, 200, blink=0.7, rng=0),
    )
    assert sparse.data.tolist() == [1, 2, 0, 3]


def test_functions_get_copies_once_a_step():
    seen = []

    def f(x):
        seen.append(x.shape)
        x[:] = logistic(x)
        return x

    def g(own, neighbour):
        seen.append(own.shape)
        return logistic(neighbour) - logistic(own)

    adjacency, x0 = np.ones((3, 3)), np.array([0.1, 0.2, 0.3])
    options = {"x0": x0, "discard": 0, "blink": 0.5, "rng": 0}
    states = oscillators(adjacency, 0.1, 50, f=f, g=g, **options)
    assert seen == [(3,), (6,)] * 49
    assert_array_equal(states, oscillators(adjacency, 0.1, 50, **options))
    assert x0.tolist() == [0.1, 0.2, 0.3]
    assert adjacency.all()


@pytest.mark.parametrize("name", ["f", "g"])
def test_errors_in_functions_pass_through(name):
    with pytest.raises(ZeroDivisionError):
        oscillators(ONE_WAY, 0.1, 10, **{name: lambda *_: 1 / 0})


def test_run_in_and_seed():
    whole = oscillators(network(4), 0.2, 129, blink=0.5, discard=0, rng=3)
    rng = np.random.default_rng(3)
    kept = oscillators(network(4), 0.2, 100, blink=0.5, discard=0.29, rng=rng)
    assert_array_equal(kept, whole[29:])
    assert not np.any(oscillators(network(4), 0.2, 1, discard=0, rng=rng) == whole[0])
    assert_array_equal(
        anticipatory(0.3, 0.5, 100, rng=3), anticipatory(0.3, 0.5, 105, discard=0, rng=3)[5:]
    )


@pytest.mark.parametrize(
    ("adjacency", "epsilon", "synchronised"),
    [(BOTH_WAYS, e, 0.25 < e < 0.75) for e in (0.1, 0.22, 0.28, 0.5, 0.72, 0.78, 1)]  # Eq. 27
    + [(ONE_WAY, e, e > 0.5) for e in (0.1, 0.45, 0.55, 1)],  # Eq. 28
)
def test_synchronisation(adjacency, epsilon, synchronised):
    x, y = oscillators(adjacency, epsilon, 2000, discard=1, rng=0).T
    assert (np.abs(x - y).max() < 1e-9) == synchronised
    assert x.std() > 0.1


@pytest.mark.parametrize("blink", [0, 0.3, 0.9, 1])
def test_edges_blink_independently_and_keep_their_weights(blink):
    # Node 2's state spells out in binary which of its two edges were on.
    states = oscillators(
        [[0, 0, 1], [0, 0, 2], [0, 0, 0]],
        3,
        20_000,
        blink=blink,
        x0=np.zeros((3, 2)),
        f=np.zeros_like,
        g=lambda own, _: np.ones_like(own),
        rng=0,
    )
    assert_array_equal(states[..., 0], states[..., 1])
    code = states[:, 2, 0].astype(int)
    assert_array_equal(code, states[:, 2, 0])
    first, second = code % 2, code // 2
    assert_allclose([first.mean(), second.mean()], blink, atol=0.01)
    assert_allclose([np.mean(first * second), np.mean(first[1:] * first[:-1])], blink**2, atol=0.01)


def test_a_blinking_step_is_coupled_or_free():
    states = oscillators(ONE_WAY, 0.3, 5000, blink=0.6, rng=0)
    on, off = (
        np.abs([naive_step(x, ONE_WAY, epsilon) for x in states[:-1]] - states[1:]).max(1) < 1e-14
        for epsilon in (0.3, 0)
    )
    assert np.all(on | off)
    assert on.mean() == pytest.approx(0.6, abs=0.02)


@pytest.mark.parametrize(("epsilon", "alpha", "a"), [(0.3, 0.5, 4), (1, 1, 4), (0.4, 0, 3.8)])
def test_anticipatory(epsilon, alpha, a):
    states = anticipatory(epsilon, alpha, 500, a=a, x0=[0.2, 0.7], discard=0)
    assert states[0].tolist() == [0.2, 0.7]
    fx, fy = logistic(states[:-1], a).T
    y = (1 - epsilon) * fy + epsilon * ((1 - alpha) * fx + alpha * logistic(fx, a))
    assert_allclose(states[1:], np.column_stack([fx, y]), rtol=0, atol=1e-14)


@pytest.mark.parametrize(
    "run",
    [
        lambda x0: oscillators(BOTH_WAYS, 0.1, 5000, x0=x0),
        lambda x0: oscillators(ONE_WAY, 0.1, 5000, x0=x0, blink=0.5, rng=0),
        lambda x0: oscillators(ONE_WAY, 0.1, 5000, x0=x0, g=lambda x, y: y - x),
        lambda x0: anticipatory(0.1, 0, 5000, x0=x0),
    ],
)
def test_landing_on_one_is_survived_in_synchrony(run):
    start = 0.5 + 1e-9
    assert logistic(start) == 1
    x, y = run([start, start]).T
    assert_array_equal(x, y)
    assert np.unique(x).size == x.size
    assert x.std() == pytest.approx(8**-0.5, abs=0.02)
    assert not run([0, 0]).any()


def test_rounding_cannot_leave_the_unit_interval():
    # At full coupling the last node copies parents at 0 or 1, with rounded weights.
    for parents in range(2, 30):
        star = np.zeros((parents + 1, parents + 1))
        star[:-1, -1] = 1
        for start in (0, 0.5):
            states = oscillators(star, 1, 100, x0=[start] * parents + [0.3], discard=0)
            assert 0 <= states.min() <= states.max() <= 1


def test_own_map_is_not_repaired():
    states = oscillators([[0]], 0, 4, x0=[0.5], f=logistic, discard=0)
    assert states.ravel().tolist() == [0.5, 1, 0, 0]


@pytest.mark.parametrize(
    ("error", "message", "options"),
    [
        (ValueError, "diverged", {"a": 4.5}),
        (ValueError, "diverged", {"epsilon": 3}),
        (ValueError, "diverged", {"x0": [2, 2]}),
        (ValueError, "diverged", {"g": lambda x, _: x * np.nan}),
        (ValueError, "adjacency must be square", {"adjacency": np.ones((2, 3))}),
        (ValueError, "adjacency must be square", {"adjacency": np.ones((0, 0))}),
        (ValueError, "adjacency must be square", {"adjacency": scipy.sparse.coo_array((2, 3))}),
        (ValueError, "adjacency holds NaN", {"adjacency": [[0, np.nan], [0, 0]]}),
        (ValueError, "adjacency has masked", {"adjacency": np.ma.masked_equal(ONE_WAY, 1)}),
        (ValueError, "normalize off", {"adjacency": [[0, 0, 1], [0, 0, -1], [0, 0, 0]]}),
        (TypeError, "adjacency must be a rect", {"adjacency": [[0, 1], [0]]}),
        (TypeError, "adjacency must be an array", {"adjacency": [[0, 1j], [0, 0]]}),
        (ValueError, "epsilon must be finite", {"epsilon": np.nan}),
        (ValueError, "steps must be at least", {"steps": 0}),
        (ValueError, "steps is too large", {"steps": 2**62}),
        (ValueError, "steps must be at most", {"steps": 2**70}),
        (TypeError, "steps must be a whole", {"steps": 10.5}),
        (ValueError, "blink must be at most", {"blink": 1.5}),
        (ValueError, "discard must be at least", {"discard": -0.1}),
        (ValueError, "discard is too large", {"discard": 1e300}),
        (ValueError, "x0 must hold one state", {"x0": [0.1]}),
        (ValueError, "x0 must hold one state", {"x0": np.ones((2, 0))}),
        (ValueError, "x0 holds NaN", {"x0": [0.1, np.nan]}),
        (ValueError, "f replaces", {"f": np.cos, "a": 3.9}),
        (TypeError, "f must be a function", {"f": 3}),
        (TypeError, "result of f .* not None", {"f": lambda _: None}),
        (ValueError, "f must return the shape", {"f": np.sum}),
        (ValueError, "g must return the shape", {"g": np.outer}),
        (TypeError, "normalize must be", {"normalize": "no"}),
        (TypeError, "rng must be", {"rng": "seed"}),
    ],
)
def test_bad_oscillators(error, message, options):
    good = {"adjacency": BOTH_WAYS, "epsilon": 0.1, "steps": 1000, "rng": 0}
    with pytest.raises(error, match=message):
        oscillators(**good | options)


@pytest.mark.parametrize(
    ("message", "options"),
    [
        ("diverged", {"a": 5}),
        ("epsilon must be at most", {"epsilon": 2}),
        ("alpha must be at least", {"alpha": -1}),
        ("x0 must be a pair", {"x0": [0.1, 0.2, 0.3]}),
    ],
)
def test_bad_anticipatory(message, options):
    with pytest.raises(ValueError, match=message):
        anticipatory(**{"epsilon": 0.3, "alpha": 0.5, "steps": 1000, "rng": 0} | options)


def native(**changes):
    graph = {"nodes": 2, "ends": np.array([[0, 1]]), "weights": np.ones(1), "normalize": True}
    system = {"epsilon": 0.1, "a": 4, "blink": 1, "f": None, "g": None}
    run = {"steps": 10, "discard": 0, "x0": None, "seed": 0, "workers": _core.Workers(1)}
    return _core.oscillators(**graph | system | run | changes)


@pytest.mark.parametrize(
    ("message", "changes"),
    [
        ("nodes", {"nodes": 0}),
        ("nodes", {"nodes": 2**64 - 1}),
        ("does not exist", {"ends": np.array([[2, 0]])}),
        ("does not exist", {"ends": np.array([[0, -1]])}),
        ("each edge", {"weights": np.ones(2)}),
        ("steps", {"steps": 0}),
        ("steps", {"steps": 2**63}),
        ("discard", {"discard": np.nan}),
        ("blink", {"blink": np.nan}),
        ("x0", {"x0": np.ones(1)}),
        ("dimensions", {"x0": np.ones((2, 1, 1))}),
        ("f must return", {"f": lambda x: x[:1]}),
        ("g must return", {"g": lambda x, _: x[:0]}),
        ("convert", {"f": lambda _: "text"}),
    ],
)
def test_the_extension_checks_for_itself(message, changes):
    with pytest.raises(ValueError, match=message):
        native(**changes)


def test_cancelling():
    workers = _core.Workers(1)

    def cancel(x):
        workers.cancel()
        return x

    with pytest.raises(RuntimeError, match="cancelled"):
        native(discard=1e15, f=cancel, workers=workers)


@pytest.mark.parametrize("system", [(oscillators, ONE_WAY, 0.1), (anticipatory, 0.3, 0.5)])
def test_a_signal_stops_an_endless_run(system):
    function, *arguments = system
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
    try:
        with pytest.raises(KeyboardInterrupt):
            function(*arguments, 10, discard=1e15, rng=0)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def test_scipy_sparse_is_not_imported():
    code = "import sys, causent.simulate; sys.exit('scipy.sparse' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
