"""The pictures show what the results hold, and the notebook tables say it."""

import io
import itertools
import runpy
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import ArrowStyle, Circle, FancyArrowPatch
from matplotlib.text import Annotation

import causent as ce

AWKWARD = ["$a$ or $\\b$", "_hidden", "<b>x</b> & y", "50% #1 ^"]


def network(names, links, p_value=0.01):
    links = [ce.Link(*link, p_value, 100, link[2] > 0) for link in links]
    return ce.Network(list(names), links, "nats", 0)


def tangle(count, name="channel {}"):
    rng, names = np.random.default_rng(0), [name.format(i) for i in range(count)]
    ends = rng.integers(count, size=(2 * count, 2))
    return network(names, [(names[s], names[t], 1 + s % 3, rng.random()) for s, t in ends])


def table(names, q_values=True):
    """The first name drives the second at lag 2, and more weakly the third at lag 3."""
    values = np.zeros((len(names), len(names), 3))
    values[0, 0], values[0, 1], values[0, 2] = 9, [0.1, 0.2, 0.7], [0.3, 0, 0]
    q = np.where(values == 0.7, 0.01, 0.5) if q_values else None
    return ce.Pairwise(list(names), [3, 1, 2], values, q, q, "transfer entropy", "bits", 0)


def arrows(ax):
    """Each arrow, by the names nearest to its tail and its head."""
    ax.figure.draw_without_rendering()
    names = [text for text in ax.texts if isinstance(text, Annotation)]
    found = {}
    for arrow in ax.patches:
        if isinstance(arrow, FancyArrowPatch):
            ends = arrow.get_path().vertices[[0, 2]]
            near = (min(names, key=lambda name: np.hypot(*(end - name.xy))) for end in ends)
            found.setdefault(tuple(name.get_text() for name in near), []).append(arrow)
    return found


def key(ax):
    legend = ax.get_legend()
    return {t.get_text(): h for t, h in zip(legend.get_texts(), legend.legend_handles, strict=True)}


def words(ax):
    """The text of the picture, as it is drawn."""
    file = io.BytesIO()
    with mpl.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(file, format="svg")
    return [text.text for text in ElementTree.fromstring(file.getvalue()).findall(".//{*}text")]


def cells(result):
    rows = ElementTree.fromstring(result._repr_html_()).iter("tr")
    return [["".join(cell.itertext()) for cell in row] for row in rows]


def sized(source, target, lag, value, effect=0.0, kind="linear"):
    ends = effect - 0.1, effect + 0.1
    return ce.Link(source, target, lag, value, 0.01, 100, True, (0, 1), effect, ends, kind)


def places(ax):
    return [node.center for node in ax.patches if isinstance(node, Circle) and node.get_fill()]


def test_arrows_show_direction_sign_kind_and_strength():
    links = [sized("a", "b", 1, 0.1, 0.5), sized("c", "a", 2, 0.8, -0.5, "nonlinear")]
    ax = ce.Network(list("abc"), [*links, sized("b", "c", 1, 0.2, 0.5, "spread")], "nats", 0).plot()
    drawn, legend = arrows(ax), key(ax)
    assert set(drawn) == {("a", "b"), ("c", "a"), ("b", "c")}
    (weak, head), (strong, _), (spread, _) = drawn["a", "b"], drawn["c", "a"], drawn["b", "c"]
    assert isinstance(head.get_arrowstyle(), ArrowStyle.CurveFilledB)
    assert weak.get_linewidth() < strong.get_linewidth() == legend["0.8 nats"].get_linewidth()
    colours = [to_hex(arrow.get_edgecolor()) for arrow in (weak, strong, spread)]
    assert colours == [to_hex(legend[s].get_color()) for s in ("raises", "lowers", "no one sign")]
    assert len({arrow.get_linestyle() for arrow in (weak, strong, spread)}) == 3
    assert {"linear", "nonlinear", "spread"} <= set(legend)


@pytest.mark.parametrize("count", [3, 30])
def test_a_pair_has_one_arrow_each_way_with_its_lags(count):
    links = [(0, 1, lag, 0.3) for lag in (1, 2, 3, 7)] + [(1, 0, 1, 0.3)]
    ax = network(range(count), links).plot()
    (there, _), (back, _) = arrows(ax).values()
    assert np.hypot(*(there.get_path().vertices[1] - back.get_path().vertices[1])) > 0.05
    assert {"1\N{EN DASH}3, 7", "Lags in rows"} <= set(words(ax))


@pytest.mark.parametrize(
    ("times", "lag", "unit"),
    [
        (pd.date_range("2020", periods=300, freq="6h"), "12", "hours"),
        (pd.date_range("2000", periods=300, freq="MS"), "2", "months"),
        (pd.period_range("1900", periods=300, freq="Q"), "2", "quarters"),
        (pd.to_timedelta(4 * np.arange(300), "ms"), "8", "milliseconds"),
        (pd.Index(np.arange(300) / 250, name="$t$"), "0.008", "units of $t$"),
    ],
)
def test_lags_are_in_the_units_of_the_time_axis(times, lag, unit):
    x, e = np.random.default_rng(0).normal(size=(2, 300))
    found = ce.discover(pd.DataFrame({"x": x, "y": np.roll(x, 2) + e}, times), max_lag=2)
    assert {lag, f"Lags in {unit}"} <= set(words(found.plot()))


def test_a_link_with_no_direction_is_one_line_with_no_head():
    ax = network("ab", [("a", "b", 0, 0.2), ("b", "a", 0, 0.2)]).plot()
    ((line,),) = arrows(ax).values()
    assert isinstance(line.get_arrowstyle(), ArrowStyle.Curve)
    assert "No head: no direction" in words(ax)


def test_a_settled_link_at_lag_0_has_a_head():
    ax = ce.Network(["a", "b"], [ce.Link("a", "b", 0, 0.2, 0.01, 100)], "nats", 0).plot()
    ((_, head),) = arrows(ax).values()
    assert isinstance(head.get_arrowstyle(), ArrowStyle.CurveFilledB)


@pytest.mark.parametrize("shown", [True, False])
def test_self_links_are_one_loop_or_left_out(shown):
    ax = network("ab", [("a", "a", 1, 0.5), ("a", "a", 4, -0.01)]).plot(self_links=shown)
    assert sum(isinstance(p, Circle) and not p.get_fill() for p in ax.patches) == shown
    assert ("1, 4" in words(ax)) == shown
    assert not arrows(ax)


def test_the_same_variables_keep_their_places():
    one = tangle(15)
    other = network(one.names[::-1], [])
    assert places(one.plot()) == places(other.plot())[::-1]
    turns = np.diff(np.unwrap([np.angle(complex(*place)) for place in places(one.plot())]))
    assert turns == pytest.approx([-2 * np.pi / 15] * 14)


def test_the_users_positions_are_kept_also_over_a_map():
    net = network("abc", [("a", "b", 1, 0.1), ("c", "c", 1, 0.2)])
    pos = {"c": (11.5, 47.7), "a": (10.3, 47.7), "b": (10.5, 48.6), "other": (0, 0)}
    for form in pos, pd.DataFrame(pos).T, [pos[name] for name in "abc"]:
        assert places(net.plot(pos=form)) == [pos[name] for name in "abc"]
    ax = Figure().add_subplot()
    ax.imshow(np.eye(2), extent=(9, 13, 47, 49))
    assert (net.plot(ax, pos=pos).get_xlim(), ax.axison) == ((9, 13), True)


@pytest.mark.parametrize(
    ("pos", "message"),
    [({"a": (0, 0)}, "no place for 'b'"), ([(0, 0), (0, 0)], "on another"), ("ab", "two finite")],
)
def test_bad_positions_leave_no_figure(pos, message):
    with pytest.raises(ValueError, match=message):
        network("ab", []).plot(pos=pos)
    assert not pyplot.get_fignums()


@pytest.mark.parametrize("size", [None, (7, 7), (10, 6)])
@pytest.mark.parametrize("count", [1, 2, 7, 12, 50])
def test_every_name_is_legible(count, size):
    ax = tangle(count).plot(size and Figure(figsize=size).add_subplot())
    ax.figure.draw_without_rendering()
    names = [text for text in ax.texts if isinstance(text, Annotation)]
    assert len(names) == count
    legend = ax.get_legend().get_window_extent()
    assert all(ax.figure.bbox.contains(*corner) for corner in legend.get_points())
    for name in names:
        box = name.get_window_extent()
        assert name.get_fontsize() >= 8
        assert all(ax.figure.bbox.contains(*corner) for corner in box.get_points())
        assert not box.overlaps(legend)
    anchors = ax.transData.transform([name.xy for name in names]) * 72 / ax.figure.dpi
    assert all(np.hypot(*(a - b)) > 12 for a, b in itertools.combinations(anchors, 2))


@pytest.mark.parametrize("names", ["", "abc"])
def test_an_empty_network_says_so(names):
    assert sorted(words(network(names, []).plot())) == [*names, "no links"]


def test_the_heat_map_runs_from_row_to_column():
    result = table("abc")
    ax = result.plot()
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("source", "target")
    assert ax.images[0].get_array().tolist()[:2] == [[None, 0.7, 0.3], [0, None, 0]]
    assert ax.images[0].get_clim() == (0, 0.7)
    written = {text.get_position(): text.get_text() for text in ax.texts}
    assert (written[1, 0], written[2, 0]) == ("0.70*\nlag 2", "0.30\nlag 3")
    assert result.plot(lag=1).images[0].get_array().tolist()[0] == [None, 0.2, 0]
    assert not any("*" in text.get_text() for text in result.plot(alpha=0.001).texts)


@pytest.mark.parametrize("count", [3, 50])
def test_the_heat_map_fits_its_figure(count):
    ax = table([f"channel {i}" for i in range(count)]).plot()
    ax.figure.draw_without_rendering()
    assert all(ax.figure.bbox.contains(*corner) for corner in ax.get_tightbbox().get_points())
    boxes = [label.get_window_extent() for label in ax.get_yticklabels()]
    assert not any(a.overlaps(b) for a, b in itertools.pairwise(boxes))


def test_a_large_heat_map_dots_the_significant_cells():
    assert table(range(20)).plot().collections[0].get_offsets().tolist() == [[1, 0]]


def test_curves_against_lag():
    ax = table("abcd").plot(kind="lags")
    assert list(key(ax))[:2] == ["a → b", "a → c"]
    assert len(ax.collections[0].get_segments()) == 6
    ax = table("abcd").plot(kind="lags", pairs=[("a", "b")])
    _, curve, filled = (line.get_xydata().tolist() for line in ax.lines)
    assert (curve, filled) == ([[1, 0.2], [2, 0.7], [3, 0.1]], [[2, 0.7]])
    assert ax.get_ylabel() == "transfer entropy (bits)"


@pytest.mark.parametrize("kind", ["heatmap", "lags"])
def test_a_pair_with_no_rows_is_left_blank(kind):
    result = table("abc")
    result.values[1, 2], result.values[0, 1, 0] = np.nan, np.nan
    ax = result.plot(kind=kind)
    assert not any("nan" in word for word in words(ax))
    assert ("0.70*" if kind == "heatmap" else "a → b") in words(ax)


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("kind", ["heatmap", "lags"])
def test_pairwise_with_lag_0_and_no_tests(kind, columns):
    data = np.random.default_rng(0).normal(size=(50, columns))
    result = ce.pairwise(data, measure="mutual_information", lags=[0, 1])
    assert not any("nan" in word or "q ≤" in word for word in words(result.plot(kind=kind)))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"kind": "bars"}, ValueError, "kind"),
        ({"lag": 7}, ValueError, r"one of \[3, 1, 2\]"),
        ({"alpha": 5}, ValueError, "alpha"),
        ({"pairs": [("a", "b")]}, ValueError, "leave out pairs"),
        ({"kind": "lags", "lag": 1}, ValueError, "leave out lag"),
        ({"kind": "lags", "pairs": [("a", "z")]}, ValueError, "the variables are"),
        ({"kind": "lags", "pairs": ("a", "b")}, TypeError, "list of"),
        ({"ax": "out.png"}, TypeError, "Axes"),
    ],
)
def test_bad_options_leave_no_figure(options, error, message):
    with pytest.raises(error, match=message):
        table("abc").plot(**options)
    assert not pyplot.get_fignums()


@pytest.mark.parametrize(
    ("statistic", "null"), [(0.5, np.linspace(0, 1, 99)), (1e3, [0, 1e-3]), (0, [0] * 9), (1, [2])]
)
def test_the_null_distribution_is_all_in_view(statistic, null):
    test = ce.StatisticalTest(statistic, np.array(null, float), "shift", "bits", 0)
    ax = test.plot()
    counts, edges, _ = ax.patches[0].get_data()
    assert counts.sum() == len(null)
    assert ax.lines[0].get_xdata()[0] == statistic
    low, high = ax.get_xlim()
    assert low < min(statistic, *null) <= max(statistic, *null) < high
    assert edges[1] - edges[0] > (high - low) / 150
    assert {f"observed, p = {test.p_value:.2g}", "statistic (bits)"} <= set(words(ax))


def test_given_axes_are_used_and_their_figure_is_left_alone():
    figure, settings = Figure(figsize=(9, 3)), dict(mpl.rcParams)
    results = tangle(4), table("abc"), ce.StatisticalTest(1, np.zeros(5), "shift", "nats", 0)
    for result, part in zip(results, figure.subfigures(1, 3), strict=True):
        ax = part.add_subplot()
        assert result.plot(ax) is ax
    assert figure.get_size_inches().tolist() == [9, 3]
    assert not pyplot.get_fignums()
    assert dict(mpl.rcParams) == settings


@pytest.mark.parametrize("more", [0, 20])
def test_names_stay_text_in_pictures(more):
    names = [*AWKWARD, *range(more)]
    assert set(AWKWARD) <= set(words(network(names, [(*AWKWARD[:2], 1, 0.1)]).plot()))
    drawn = words(table(names).plot())
    assert [drawn.count(name) for name in AWKWARD] == [2] * 4
    pairs = list(itertools.pairwise(AWKWARD))
    drawn = words(table(names).plot(kind="lags", pairs=pairs))
    assert {f"{source} → {target}" for source, target in pairs} <= set(drawn)


def test_answers_are_drawn_with_their_names_as_text():
    rng = np.random.default_rng(0)
    x, e = rng.normal(size=(2, 400))
    label = rng.choice(AWKWARD, 400)
    data = pd.DataFrame(dict(zip(AWKWARD, [x, np.roll(x, 1) + e, label], strict=False)))
    data.index = pd.date_range("2020", periods=400)
    net, name = ce.discover(data, max_lag=1), f"{AWKWARD[0]} → {AWKWARD[1]}, lag 1"
    compared = ce.compare(net, data, np.repeat(AWKWARD[:2], 200))
    ax = compared.plot(show="effect")
    assert {name, *AWKWARD[:2]} <= set(words(ax))
    drawn = [line.get_xdata()[0] for line in ax.lines[:2]]
    assert drawn == [row["effect"] for row in compared.rows]
    tracked = ce.track(net, data, 100)
    ax = tracked.plot()
    assert name in words(ax)
    assert ax.lines[0].get_ydata().tolist() == [row["value"] for row in tracked.rows]
    assert "1.00*" in words(ce.stability(net, data, n_resamples=2, rng=0).plot())
    assert set(AWKWARD[:2]) <= set(words(ce.response(net, data, *AWKWARD[:2]).plot()))
    assert set(AWKWARD) <= set(words(ce.response(net, data, AWKWARD[2], AWKWARD[1], lag=1).plot()))
    assert cells(compared)[1][:4] == [*AWKWARD[:2], "1", AWKWARD[0]]


def test_network_table():
    net = network(AWKWARD, [(*AWKWARD[:2], 2, 0.25), (*AWKWARD[2:], 0, 0.5)], p_value=None)
    assert cells(net) == [
        ["source", "target", "lag", "nats", "effect", "kind", "p-value", "samples"],
        [*AWKWARD[:2], "2", "0.250", "-", "-", "-", "100"],
        [*AWKWARD[2:], "0*", "0.500", "-", "-", "-", "100"],
    ]
    assert "do not settle" in net._repr_html_()
    texts = ElementTree.fromstring(net._repr_html_()).itertext()
    assert all(text == "$" or "$" not in text for text in texts)


def test_pairwise_table():
    assert cells(table(AWKWARD))[:3] == [
        ["source", "target", "lag", "bits", "p-value", "q-value"],
        [*AWKWARD[:2], "2", "0.700", "0.01", "0.01"],
        [AWKWARD[0], AWKWARD[2], "3", "0.300", "0.5", "0.5"],
    ]
    assert cells(table("abc", q_values=False))[1] == ["a", "b", "2", "0.700"]


def test_long_tables_say_that_they_are_cut():
    for result, total in (tangle(50), 100), (table(range(10)), 270):
        assert len(cells(result)) == 61
        assert f"60 of {total} rows" in result._repr_html_()


def test_estimate_and_test_tables():
    estimate = ce.mutual_information([0, 1] * 20, [0, 1] * 20, base=2)
    assert cells(estimate) == [["estimator", "bits", "samples"], ["Discrete", "1", "40"]]
    shown = dict(zip(*cells(estimate.statistical_test(99, "permutation_test", 0)), strict=True))
    assert (shown["p-value"], shown["statistic (bits)"], shown["surrogates"]) == ("0.01", "1", "99")


def test_the_readme_picture_shows_the_simulated_links(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path / "network.png")])
    found = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "network_figure.py"))
    strong = [k for k in found["network"].links if k.value > 0.1 and k.source != k.target]
    assert {(k.source, k.target, k.lag) for k in strong} == {
        ("heat", "snowmelt", 1),
        ("rain", "soil", 1),
        ("rain", "river", 1),
        ("snowmelt", "river", 2),
        ("soil", "river", 3),
        ("river", "lake", 2),
    }
    assert pyplot.imread(tmp_path / "network.png").std() > 0


def test_matplotlib_is_imported_on_first_use():
    script = """
import sys, causent
net = causent.Network(["a"], [], "nats", 0)
net._repr_html_()
assert not {"matplotlib", "pandas", "networkx"} & set(sys.modules)
sys.modules["matplotlib"] = None
net.plot()
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "pip install matplotlib" in run.stderr
