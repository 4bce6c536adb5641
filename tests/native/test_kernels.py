"""The private extension against brute force."""

import itertools
import math
import os
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import digamma
from scipy.stats import chisquare

import native_cases as cases
from causent import _core
from reference import counting, neighbours

ONE = _core.Workers(1)


def assert_exact(actual, expected):
    assert_allclose(actual, expected, rtol=0, atol=1e-10, equal_nan=False)


def brute_force(case, x, y, z, times):
    ksg_id, shared_radius = cases.ALGORITHMS[case.algorithm]
    allowed = neighbours.eligible(case.rows, case.theiler, times)
    options = {"ksg_id": ksg_id, "shared_radius": shared_radius, "minkowski_p": case.p}
    return neighbours.information(x, y, z, k=case.k, allowed=allowed, **options)


@pytest.mark.parametrize("case", cases.INFORMATION, ids=str)
def test_information_equals_brute_force(case):
    assert_exact(case.information(1), brute_force(case, *case.tables()))


@pytest.mark.parametrize("case", cases.CROWDED + cases.SPARSE, ids=str)
def test_the_cases_lie_on_both_sides_of_the_choice_of_counting(case):
    """The library takes one pass through Z below 150 neighbours for each of its columns."""
    tables = case.tables()[:3]
    blocks = [neighbours.distances(table[::10], table, case.p) for table in tables]
    radius = neighbours.kth(np.max(blocks, axis=0), case.k + 1, True)
    crowd = (blocks[2] < radius).sum(axis=1).mean() / case.widths[2]
    assert crowd > 180 if case in cases.CROWDED else crowd < 100


@pytest.mark.parametrize("case", cases.ENTROPY, ids=str)
def test_entropy_equals_brute_force(case):
    x, _, z, times = case.tables()
    allowed = neighbours.eligible(case.rows, case.theiler, times)
    assert_exact(
        case.entropy(1), neighbours.entropy(x, z, k=case.k, minkowski_p=case.p, allowed=allowed)
    )


@pytest.mark.parametrize("case", cases.ON_LANES + cases.IN_A_LOOP, ids=str)
def test_a_batch_equals_single_estimates(case):
    xs, *rest = case.tables()
    sources, batch = np.split(xs, case.sources, axis=1), case.batch(1)
    assert_exact(
        batch, [_core.ksg_mutual_information(x, *rest, case.options, ONE).mean() for x in sources]
    )
    if not case.noise:
        assert_exact(batch[-1], brute_force(case, sources[-1], *rest).mean())


@pytest.mark.parametrize("awkward", ["constant z", "constant y and z", "outliers", "tiny y and z"])
def test_lanes_bear_uneven_distances(awkward):
    case = cases.Case(200, (1, 1, 1), sources=9)
    xs, y, z, times = case.tables()
    y, z = {
        "constant z": (y, 0 * z),
        "constant y and z": (0 * y, 0 * z),
        "outliers": (y**-9, np.exp(20 * z)),
        "tiny y and z": (1e-310 * y, 1e-310 * z),
    }[awkward]
    batch = _core.ksg_mutual_information_batch(xs, 1, y, z, times, case.options, ONE)
    assert_exact(batch, [brute_force(case, x[:, None], y, z, times).mean() for x in xs.T])


@pytest.mark.parametrize("algorithm", cases.ALGORITHMS)
@pytest.mark.parametrize(
    ("widths", "k", "theiler"),
    [((1, 1, 0), 4, 0), ((1, 2, 1), 4, 0), ((1, 1, 1), 1, 5), ((2, 1, 2), 9, 0)],
)
@pytest.mark.parametrize("rounded", [False, True])
def test_lanes_bear_sources_whose_neighbours_lie_beyond_the_lists(
    widths, k, theiler, algorithm, rounded
):
    case = cases.Case(700, widths, k, algorithm, theiler=theiler, noise=1e-8, sources=16)
    xs, y, z, times = case.tables()
    xs = np.random.default_rng(0).standard_cauchy(xs.shape)
    xs, y, z = (table.round(1) if rounded else table for table in (xs, y, z))
    rest = y, z, times, case.options, ONE
    assert_exact(
        _core.ksg_mutual_information_batch(xs, widths[0], *rest),
        [_core.ksg_mutual_information(x, *rest).mean() for x in np.split(xs, 16, axis=1)],
    )


@pytest.mark.parametrize("algorithm", cases.ALGORITHMS)
@pytest.mark.parametrize("p", [1, 2, math.inf])
@pytest.mark.parametrize("theiler", [0, 40])
def test_lanes_skip_only_the_runs_that_are_out_of_reach(algorithm, p, theiler):
    """In a random walk the nearest rows are those in the window, and most runs are far away."""
    case = cases.Case(900, (1, 2, 2), 4, algorithm, p=p, theiler=theiler, sources=16)
    times, rng = case.tables()[-1], np.random.default_rng(0)
    xs, y, z = np.split(rng.normal(size=(900, 20)).cumsum(axis=0), [16, 18], axis=1)
    rest = y, z, times, case.options, ONE
    assert_exact(
        _core.ksg_mutual_information_batch(xs, 1, *rest),
        [_core.ksg_mutual_information(x[:, None], *rest).mean() for x in xs.T],
    )


@pytest.mark.parametrize("rows", [1020, 1024, 3070, 65_471, 65_472])
@pytest.mark.parametrize("draw", ["standard_normal", "standard_cauchy"])
def test_counts_by_rank_equal_the_trees(rows, draw):
    """The sizes end inside and on a square of each grid, and past the last. Z's top is X's foot."""
    x, y, z = getattr(np.random.default_rng(rows), draw)((3, rows, 1))
    x -= z
    points = np.hstack([x, y, z])
    radii = np.nextafter(_core.KdTree(points).nearest(points, 5, ONE)[0][:, -1], 0)
    in_z, in_xz, in_yz = (
        digamma(_core.KdTree(some).count_within(some, radii, ONE))
        for some in (z, np.hstack([x, z]), np.hstack([y, z]))
    )
    local = _core.ksg_mutual_information(x, y, z, np.empty((rows, 0)), options(), ONE)
    assert_exact(local, digamma(4) + in_z - in_xz - in_yz)


@pytest.mark.parametrize("case", cases.TREES, ids=str)
def test_the_tree_equals_brute_force(case):
    points = case.tables()[0]
    queries, tree = (
        np.vstack([points[:50], points[::2] + 1, points[:1] + 1e6]),
        _core.KdTree(points),
    )
    matrix = neighbours.distances(queries, points)
    distances, rows = tree.nearest(queries, case.k, ONE)
    assert_array_equal(distances, np.sort(matrix)[:, : case.k])
    assert_array_equal(np.take_along_axis(matrix, rows, axis=1), distances)
    assert all(len(set(row)) == case.k for row in rows)
    last = distances[:, -1]
    for radii in (last, np.nextafter(last, 0), 0 * last, 3 * last, last + math.inf):
        assert_array_equal(
            tree.count_within(queries, radii, ONE), (matrix <= radii[:, None]).sum(axis=1)
        )


def test_the_tree_bears_identical_points():
    points = np.ones((500, 2))
    tree = _core.KdTree(points)
    assert not tree.nearest(points, 30, ONE)[0].any()
    assert_array_equal(tree.count_within(points, np.zeros(500), ONE), 500)


@pytest.fixture(scope="module")
def answers():
    return cases.answers(1)


@pytest.mark.parametrize("workers", [2, 5])
def test_workers_change_no_bit(answers, workers):
    for name, values in cases.answers(workers).items():
        assert_array_equal(values, answers[name], name)


def test_the_baseline_instruction_set_changes_no_bit(answers, tmp_path):
    path = tmp_path / "answers.npz"
    environment = os.environ | {"CAUSENT_SIMD": "baseline"}
    subprocess.run([sys.executable, cases.__file__, path], env=environment, check=True)
    with np.load(path) as saved:
        assert saved["instruction_set"] == "baseline"
        for workers, name in itertools.product((1, 2, 5), answers):
            assert_array_equal(saved[f"{workers}-{name}"], answers[name], name)


@pytest.mark.parametrize("workers", [1, 2, 5])
def test_a_batch_of_symbols_equals_a_dictionary_count(workers):
    rng = np.random.default_rng(0)
    symbols = np.array([-(2**31), -1, 0, 2**31 - 1], np.int32)
    xs, ys, z = (rng.choice(symbols, (300, width)) for width in (6, 4, 1))
    expected = [
        [counting.information(x, y, z).mean() for y in np.split(ys, 2, axis=1)]
        for x in np.split(xs, 3, axis=1)
    ]
    assert_exact(
        _core.symbol_mutual_information_batch(xs, 2, ys, 2, z, _core.Workers(workers)), expected
    )


def test_joint_states_are_numbered_as_they_appear():
    assert _core.joint_states([[7, 1], [0, 1], [7, 1], [7, 0]]).tolist() == [0, 1, 0, 2]


def assert_uniform(table, outcomes):
    counts = Counter(map(tuple, table.tolist()))
    assert len(counts) == outcomes
    assert chisquare(list(counts.values())).pvalue > 1e-3


def test_shuffles_within_states_are_uniform_permutations():
    symbols = np.array([[5, 0], [5, 1], [5, 0], [-9, 0], [5, 1], [5, 0]])
    table = _core.shuffle_within_states(symbols, 6000, 0, ONE)
    assert (symbols[table] == symbols).all()
    assert (np.sort(table) == np.arange(6)).all()
    assert_uniform(table, 3 * 2 * 2)


def test_without_states_all_permutations_are_equally_likely():
    assert_uniform(_core.shuffle_within_states(np.empty((4, 0)), 6000, 0, ONE), 24)


def test_shuffles_among_mutual_neighbours_are_uniform_permutations():
    lists = np.array([[0, 1, 2]] * 3 + [[3, 4, 5]] * 3)
    table = _core.shuffle_among_neighbours(lists, 6000, 0, ONE)
    assert (np.sort(table) == np.arange(6)).all()
    assert_uniform(table, 6 * 6)


def test_shuffles_stay_among_neighbours_and_repeat_few_rows():
    points = np.random.default_rng(0).normal(size=(400, 2))
    lists = _core.KdTree(points).nearest(points, 5, ONE)[1]
    table = _core.shuffle_among_neighbours(lists, 50, 0, ONE)
    assert (table[:, :, None] == lists).any(axis=2).all()
    # Drawn with replacement, two thirds of the rows would appear.
    assert min(len(set(rows)) for rows in table) > 0.85 * 400
    assert np.mean(table == np.arange(400)) < 0.3


@pytest.mark.parametrize("shuffle", [_core.shuffle_among_neighbours, _core.shuffle_within_states])
def test_shuffles_depend_on_the_seed_alone(shuffle):
    table = np.random.default_rng(0).integers(6, size=(2000, 3))
    first = shuffle(table, 200, 1, ONE)
    for workers in (2, 5):
        assert_array_equal(shuffle(table, 200, 1, _core.Workers(workers)), first)
    assert len(np.unique(np.vstack([first, shuffle(table, 200, 2, ONE)]), axis=0)) == 400


X = np.random.default_rng(0).normal(size=(20, 8))
COLUMN, NONE, TIMES = X[:, :1], X[:, :0], np.arange(20.0)
SYMBOLS = np.zeros((20, 2), np.int32)


def options(k=4, ksg_id=1, p=math.inf, noise=0.0, theiler=0):
    return _core.KsgOptions(k, ksg_id, False, p, noise, theiler)


KSG_CALLS = {
    "single": lambda x, *rest: _core.ksg_mutual_information(x, x, *rest, ONE),
    "batch": lambda x, *rest: _core.ksg_mutual_information_batch(x, 1, x, *rest, ONE),
    "entropy": lambda x, *rest: _core.ksg_entropy(x, *rest, ONE),
}


@pytest.mark.parametrize("call", KSG_CALLS)
@pytest.mark.parametrize(
    ("x", "z", "times", "settings", "message"),
    [
        (X[:0], COLUMN[:0], TIMES[:0], {}, "no rows"),
        (NONE, COLUMN, TIMES, {}, "column"),
        (X[:, :, None], COLUMN, TIMES, {}, "dimensions"),
        (X, COLUMN[:19], TIMES, {}, "number of rows"),
        (X, COLUMN, TIMES[:19], {}, "number of rows"),
        (X, COLUMN, -TIMES, {}, "ascend"),
        (X, COLUMN, TIMES * math.nan, {}, "NaN"),
        (X * math.nan, COLUMN, TIMES, {}, "NaN"),
        (X, COLUMN * math.inf, TIMES, {}, "infinity"),
        (X * 0, COLUMN * 0, TIMES, {}, "ties"),
        (X * 0, COLUMN * 0, TIMES, {"ksg_id": 2}, "ties"),
        (X, COLUMN, TIMES, {"k": 0}, "k must"),
        (X, COLUMN, TIMES, {"k": 20}, "only 19 neighbours, but k is 20"),
        (X, COLUMN, TIMES, {"k": 2**63}, "only 19 neighbours"),
        (X, COLUMN, TIMES, {"theiler": 8}, "Theiler"),
        (X, COLUMN, TIMES, {"p": 0.5}, "minkowski_p"),
        (X, COLUMN, TIMES, {"p": math.nan}, "minkowski_p"),
        (X, COLUMN, TIMES, {"noise": -1}, "noise_level"),
        (X, COLUMN, TIMES, {"noise": math.nan}, "noise_level"),
    ],
)
def test_bad_arguments_to_ksg_raise(call, x, z, times, settings, message):
    with pytest.raises(ValueError, match=message):
        KSG_CALLS[call](x, z, times, options(**settings))


@pytest.mark.parametrize(
    ("call", "arguments", "message"),
    [
        (_core.ksg_mutual_information_batch, (X, 0, COLUMN, NONE, TIMES, options()), "x_width"),
        (_core.ksg_mutual_information_batch, (X, 3, COLUMN, NONE, TIMES, options()), "x_width"),
        (_core.KdTree(X).nearest, (X, 0), "k must"),
        (_core.KdTree(X).nearest, (X, 21), "k must"),
        (_core.KdTree(X).nearest, (COLUMN, 1), "columns"),
        (_core.KdTree(X).nearest, (X * math.nan, 1), "NaN"),
        (_core.KdTree(X).count_within, (X, TIMES[:3]), "one radius"),
        (_core.KdTree(X).count_within, (X, TIMES - 1), "negative"),
        (_core.KdTree(X).count_within, (X, TIMES * math.nan), "NaN"),
        (_core.symbol_entropy, (SYMBOLS[:0], SYMBOLS[:0]), "no rows"),
        (_core.symbol_entropy, (SYMBOLS[:, :0], SYMBOLS), "column"),
        (_core.symbol_mutual_information, (SYMBOLS, SYMBOLS[:5], SYMBOLS), "number of rows"),
        (_core.symbol_mutual_information, (SYMBOLS, SYMBOLS, SYMBOLS[:5]), "number of rows"),
        (_core.symbol_mutual_information_batch, (SYMBOLS, 0, SYMBOLS, 1, SYMBOLS), "x_width"),
        (_core.symbol_mutual_information_batch, (SYMBOLS, 1, SYMBOLS, 3, SYMBOLS), "y_width"),
        (_core.symbol_mutual_information_batch, (SYMBOLS[:5], 1, SYMBOLS, 1, SYMBOLS), "rows"),
        (_core.shuffle_among_neighbours, (SYMBOLS + 20, 1, 0), "out of range"),
        (_core.shuffle_among_neighbours, (SYMBOLS - 1, 1, 0), "out of range"),
        (_core.shuffle_among_neighbours, (SYMBOLS[:, :0], 1, 0), "neighbour"),
        (_core.shuffle_within_states, (SYMBOLS[:0], 1, 0), "no rows"),
        (_core.shuffle_within_states, (SYMBOLS, 2**62, 0), "too many"),
    ],
)
def test_other_bad_arguments_raise(call, arguments, message):
    with pytest.raises(ValueError, match=message):
        call(*arguments, ONE)


@pytest.mark.parametrize(
    ("points", "message"), [(X[:0], "no rows"), (NONE, "no columns"), (X * math.inf, "infinity")]
)
def test_a_tree_refuses_bad_points(points, message):
    with pytest.raises(ValueError, match=message):
        _core.KdTree(points)


def test_arguments_of_the_wrong_type_raise():
    for call in (
        lambda: options(k=-1),
        lambda: _core.Workers(-1),
        lambda: _core.KdTree("points"),
        lambda: _core.ksg_entropy(X, NONE, TIMES, None, ONE),
        lambda: _core.ksg_entropy(X, NONE, TIMES, options(), None),
    ):
        with pytest.raises(TypeError):
            call()


@pytest.mark.parametrize("conditions", [1, 2])
def test_long_series_match_a_brute_force_at_sampled_rows(conditions):
    """Past 20,000 rows, two conditions are counted by ranks."""
    table = np.random.default_rng(0).standard_t(4, (30_001, 2 + conditions))
    options, times = _core.KsgOptions(4, 1, False, np.inf, 0.0, 0), np.empty((30_001, 0))
    local = _core.ksg_mutual_information(
        *np.split(table, [1, 2], axis=1), times, options, _core.Workers(2)
    )
    for row in [*range(0, len(table), 150), *table.argmin(axis=0), *table.argmax(axis=0)]:
        apart = np.abs(table - table[row])
        x, y, z = apart[:, 0], apart[:, 1], apart[:, 2:].max(axis=1)
        radius = np.partition(apart.max(axis=1), 4)[4]
        counts = [np.sum(d < radius) for d in (z, np.maximum(x, z), np.maximum(y, z))]
        assert local[row] == pytest.approx(digamma([4, *counts]) @ [1, 1, -1, -1], abs=1e-10)
