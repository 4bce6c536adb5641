"""Sun and Bollt (2014), whose equation numbers these are. Values are in bits."""

import re
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest

import causent as ce

ROOT = Path(__file__).parents[2]
ROWS = 95_000
BITS = {"estimator": ce.Binned(16, range=(0, 1)), "base": 2}
ESTIMATORS = ["ksg", "binned", "discrete", "ordinal", "gaussian"]

X, Y, Z = range(3)
NETWORKS = {
    "both ways": [[0, 1], [1, 0]],
    "one way": [[0, 1], [0, 0]],
    "chain": [[0, 0, 0], [1, 0, 0], [0, 1, 0]],
    "chain and X to Z": [[0, 0, 1], [1, 0, 0], [0, 1, 0]],
    "chain and X to Y": [[0, 1, 0], [1, 0, 0], [0, 1, 0]],
    "dominance": [[0, 1, 1], [1, 0, 1], [0, 0, 0]],
}


def in_bits(measure):
    return lambda *series, **options: measure(*series, **BITS | options).value


entropy, mutual = in_bits(ce.entropy), in_bits(ce.mutual_information)
transfer, causation = in_bits(ce.transfer_entropy), in_bits(ce.causation_entropy)
about = partial(pytest.approx, abs=0.02)  # the expected values are from an independent count
exactly = partial(pytest.approx, abs=1e-9)


@cache
def run(network, epsilon, blink=1):
    return ce.simulate.oscillators(NETWORKS[network], epsilon, ROWS, blink=blink, rng=0)


def anticipatory():
    return ce.simulate.anticipatory(0.3, 0.5, ROWS, rng=0)


def readable_by(estimator, states):
    return np.floor(8 * states) if estimator == "discrete" else states


def search(states, target=X, threshold=0.2, **options):
    network = ce.discover(states, threshold=threshold, targets=[target], **BITS | options)
    return network.parents(target)


def sources(links):
    return [link.source for link in links]


def values(links):
    return [link.value for link in links]


def test_values_of_a_pair_coupled_both_ways():
    x, y = run("both ways", 0.1).T
    assert [mutual(x, y), transfer(x, y), transfer(y, x)] == about([0.49, 0.49, 0.49])
    x, y = run("both ways", 0.3).T
    assert [mutual(x, y), entropy(x), entropy(y)] == about([3.79, 3.79, 3.79])
    assert [transfer(x, y), transfer(y, x)] == exactly([0, 0])


def test_values_of_a_pair_coupled_one_way():
    x, y = run("one way", 0.3).T
    assert transfer(x, y) == about(1.47)
    assert transfer(y, x) == about(0.015, abs=0.005)


def test_values_of_the_chain():
    x, y, z = run("chain", 0.4).T
    assert [transfer(y, x), transfer(z, x)] == about([1.63, 0.79])
    assert [causation(x, x), causation(z, x, cond=[x, y])] == about([1.02, 0.07])


def test_values_under_dominance():
    x, y, z = run("dominance", 0.9).T
    assert [transfer(z, x), causation(y, x)] == about([1.47, 2.18])
    assert [causation(x, x, cond=y), causation(z, x, cond=[x, y])] == about([0.49, 0.08])


def test_values_under_anticipation():
    x, y = anticipatory().T
    assert [transfer(x, y), transfer(x, y, prop_time=-1)] == about([0.93, 1.23])  # Eq. 42-43
    assert causation(x, y, cond=y, prop_time=-1) == about(1.23)  # Eq. 44
    assert causation(x, y, cond=[y, x], cond_prop_time=[0, -1]) == about(0.04)  # Eq. 45


def test_values_of_the_blinking_chain():
    x, y, z = run("chain", 0.4, blink=0.9).T
    assert [transfer(z, x), causation(z, x, cond=[x, y])] == about([0.43, 0.09])


@pytest.mark.parametrize(
    ("network", "epsilon"),
    [("both ways", e) for e in (0.26, 0.3, 0.5, 0.74)]  # Eq. 27
    + [("one way", e) for e in (0.51, 0.6, 1)],  # Eq. 28
)
def test_a_synchronised_pair_shares_everything_and_transfers_nothing(network, epsilon):
    x, y = run(network, epsilon).T
    assert [entropy(x), entropy(y)] == exactly([mutual(x, y)] * 2)  # Eq. 25
    assert entropy(x) == about(3.79)
    assert [transfer(x, y), transfer(y, x)] == exactly([0, 0])


@pytest.mark.parametrize("epsilon", [0.05, 0.1, 0.2, 0.24, 0.76, 0.8, 0.9, 1])
def test_transfer_is_equal_both_ways_out_of_synchrony(epsilon):
    x, y = run("both ways", epsilon).T
    assert mutual(x, y) < min(entropy(x), entropy(y)) - 0.5  # Eq. 26
    assert transfer(x, y) == about(transfer(y, x))  # Eq. 29
    assert transfer(x, y) > 0.2


def test_a_periodic_pair_transfers_nothing():
    x, y = run("both ways", 0.16).T  # the exception to Eq. 29
    assert [mutual(x, y), transfer(x, y), transfer(y, x)] == exactly([1, 0, 0])


@pytest.mark.parametrize("epsilon", [0.05, 0.2, 0.4, 0.48])
def test_transfer_follows_a_one_way_coupling_out_of_synchrony(epsilon):
    x, y = run("one way", epsilon).T
    assert mutual(x, y) < min(entropy(x), entropy(y)) - 0.5  # Eq. 26
    assert transfer(x, y) > 0.2  # Eq. 30
    assert transfer(y, x) < 0.1 * transfer(x, y)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_transfer_entropy_is_causation_entropy_given_the_target(estimator):
    x, y, _ = readable_by(estimator, run("chain", 0.4)[:3000]).T
    expected = transfer(y, x, estimator=estimator)
    assert expected > 0
    assert causation(y, x, cond=x, estimator=estimator) == exactly(expected)  # Eq. 34
    assert transfer(x, x, estimator=estimator) == 0


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_causation_entropy_given_nothing_is_lagged_mutual_information(estimator):
    x, y, _ = readable_by(estimator, run("chain", 0.4)[:3000]).T
    if estimator == "ksg":
        # Scales come from the whole series, and so would differ a little for the slices.
        assert causation(y, x, estimator="ksg") == about(
            mutual(y[:-1], x[1:], estimator="ksg"), abs=1e-3
        )
        estimator = ce.KSG(normalize=False)
    expected = mutual(y[:-1], x[1:], estimator=estimator)
    assert expected > 0
    assert causation(y, x, estimator=estimator) == exactly(expected)  # Eq. 36


@pytest.mark.parametrize(
    "system",
    [
        ("chain", 0.3),
        ("chain", 0.4),
        ("chain and X to Z", 0.3),
        ("chain and X to Y", 0.4),
        ("dominance", 0.9),
        ("dominance", 1),
        ("chain", 0.4, 0.9),
        ("dominance", 0.9, 0.95),
    ],
    ids=str,
)
def test_only_transfer_entropy_shows_z_driving_x(system):
    x, y, z = run(*system).T
    assert transfer(z, x) > 0.3
    assert causation(z, x, cond=[x, y]) < 0.1
    assert causation(y, x, cond=[x, z]) > 0.3


def test_own_past_stops_mattering_only_at_full_dominance():
    x, y, _ = run("dominance", 1).T
    assert causation(x, x, cond=y) == about(0)


def test_the_search_finds_the_dominant_neighbour_first():
    links = search(run("dominance", 0.9))
    assert [(link.source, link.target, link.lag) for link in links] == [(Y, X, 1), (X, X, 1)]
    assert [link.p_value for link in links] == [None, None]
    assert [link.n_samples for link in links] == [ROWS - 1] * 2


def test_a_link_holds_the_value_at_the_step_that_chose_it():
    x, y, z = run("dominance", 0.9).T
    links = search(run("dominance", 0.9), threshold=0.05)
    assert sources(links) == [Y, X, Z]
    steps = [causation(y, x), causation(x, x, cond=y), causation(z, x, cond=[y, x])]
    assert values(links) == exactly(steps)


@pytest.mark.parametrize(("base", "bit"), [(2, 1), ("e", np.log(2))])
def test_the_threshold_applies_to_the_conditional_value_in_units_of_base(base, bit):
    states = run("dominance", 0.9)
    second = causation(states[:, X], states[:, X], cond=states[:, Y]) * bit
    assert sources(search(states, threshold=second - 1e-6, base=base)) == [Y, X]
    assert sources(search(states, threshold=second + 1e-6, base=base)) == [Y]


@pytest.mark.parametrize("epsilon", [0.8, 0.9, 0.95])
def test_require_starts_the_search_from_the_target(epsilon):
    x, y, _ = run("dominance", epsilon).T
    links = search(run("dominance", epsilon), require=[(X, X)])  # Eq. 39
    assert sources(links) == [X, Y]
    assert values(links) == exactly([causation(x, x), transfer(y, x)])
    assert [link.p_value for link in links] == [None, None]


@pytest.mark.parametrize("epsilon", [0.8, 0.93])
def test_the_threshold_keeps_a_false_parent_that_the_default_search_does_not(epsilon):
    states = run("dominance", epsilon)
    assert sources(search(states)) == [Y, Z]
    assert sources(ce.discover(states[:2000], targets=[X], rng=0).parents(X)) == [Y, X]


def test_the_search_finds_the_anticipated_state():
    links = search(anticipatory(), target=Y, lags=[0, 1])
    assert [(link.source, link.lag) for link in links] == [(Y, 1), (X, 0)]
    assert links[1].value == about(1.23)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_the_search_under_every_estimator(estimator):
    # A noisy linear chain, as the Gaussian estimator cannot see the logistic map.
    states = np.random.default_rng(0).normal(size=(10_000, 3))
    weights = 0.5 * np.eye(3) + 0.7 * np.array(NETWORKS["chain"])
    for t in range(1, len(states)):
        states[t] += states[t - 1] @ weights
    if estimator == "discrete":
        states = np.digitize(states, [-2, -1, 0, 1, 2])
    if estimator == "binned":
        estimator = ce.Binned(6, by="quantile")  # 16 bins need more rows
    links = search(states, threshold=0.1, estimator=estimator)
    assert sorted(sources(links)) == [X, Y]
    first, second = (states[:, link.source] for link in links)
    steps = [
        causation(first, states[:, X], estimator=estimator),
        causation(second, states[:, X], cond=first, estimator=estimator),
    ]
    assert values(links) == exactly(steps)
    assert [link.p_value for link in links] == [None, None]


def test_the_example_writes_its_figures(tmp_path):
    pytest.importorskip("matplotlib")
    script, folder = ROOT / "examples" / "paper_figures.py", tmp_path / "new"
    subprocess.run([sys.executable, script, folder, "--steps", "2000"], check=True)
    files = sorted(folder.iterdir())
    assert [file.name for file in files] == [f"figure_{n}.png" for n in (2, 4, 5, 6, 8)]
    assert all(file.read_bytes().startswith(b"\x89PNG") for file in files)


def test_documented_examples_run():
    page = (ROOT / "docs" / "paper.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert all((ROOT / "docs" / path).is_file() for path in re.findall(r"\]\((.*?)\)", page))
