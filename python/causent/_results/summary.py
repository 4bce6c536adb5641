"""A network's methods and its table, for a paper."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from .._resampling.units import MANY_TRIALS, Interval
from .._support.checks import choice
from . import tables

if TYPE_CHECKING:
    from .network import Link, Network

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    **{mark: "\\" + mark for mark in "&%$#_{}"},
    **{mark: "{" + mark + "}" for mark in "[]*`"},  # a row's first cell follows a \\
}
# For each format: how text is escaped, and tabulate's name for its tables.
FORMATS: dict[str, tuple[Callable[[str], str], str]] = {
    "text": (str, "simple"),
    "markdown": (lambda text: re.sub(r"([\\`*_\[\]<>|$~&#@^])", r"\\\1", text), "pipe"),
    "latex": (lambda text: text.translate(str.maketrans(_LATEX)), "latex_raw"),
}


def summary(network: Network, form: str) -> str:
    escaped, style = FORMATS[choice("format", form, FORMATS)]

    def text(plain: str) -> str:
        return escaped(" ".join(plain.split()))

    methods = text(" ".join(_methods(network)))
    notes = text(" ".join(_notes(network)))
    if form == "text":
        methods, notes = (
            textwrap.fill(one, 100, break_on_hyphens=False) for one in (methods, notes)
        )
    if not network.links:
        return f"{methods}\n\nNo link was found.\n"
    unit, step = network.unit, tables.time_step(network)
    head = ["Source", "Target", "Kind", f"Lag ({step[1]})", f"Value ({unit})", "Effect", "p"]
    rows = [[text(cell) for cell in _cells(link, step[0])] for link in network.links]
    if form == "latex":
        rows = [[*row[:3], *(re.sub(r"(?<!e)-(?=\d)", "$-$", c) for c in row[3:])] for row in rows]
    return f"{methods}\n\n{tables.tabulated(rows, list(map(text, head)), 3, style)}\n\n{notes}\n"


def _cells(link: Link, step: float) -> list[str]:
    value = _with_interval(link.value, link.interval, "z.3f")
    effect = (
        "-" if link.effect is None else _with_interval(link.effect, link.effect_interval, ".3g")
    )
    lag, kind = f"{link.lag * step:g}" + "*" * (not link.directed), link.kind or "-"
    return [
        str(link.source),
        str(link.target),
        kind,
        lag,
        value,
        effect,
        tables.chance(link.p_value),
    ]


def _with_interval(value: float, interval: Interval | None, spec: str) -> str:
    return f"{value:{spec}}" + (
        f" ({interval[0]:{spec}}, {interval[1]:{spec}})" if interval else ""
    )


def _methods(network: Network) -> Iterator[str]:
    settings = network.settings or {}
    release = settings.get("release", "")
    yield (
        f"Links among {len(network.names)} variables were sought by causation entropy "
        f"(Sun and Bollt 2014), with causent {release}".rstrip()
        + "."
    )
    if not settings:
        return
    trials = f" in {settings['n_trials']} trials" * (settings["n_trials"] > 1)
    step, unit = tables.time_step(network)
    apart = f", {step:g} {unit.removesuffix('s') if step == 1 else unit} apart"
    apart = apart.replace("1 units", "1 unit") * bool(settings["time_step"])
    yield f"The data had {network.n_rows} rows{trials}{apart}."
    among = ", among those selected" * bool(settings["where"])
    yield f"Each target was searched on at least {network.n_samples} of them{among}."
    if settings["targets"] is not None:
        yield f"The targets were {_listed(settings['targets'])}."
    yield _lags(settings)
    yield _test(settings)
    if settings["cond"]:
        yield "Every test was conditioned on known drivers."
    for option, verb in ("require", "kept whatever the test said"), ("forbid", "excluded"):
        if links := [
            " at lag ".join([f"{s} to {t}", *map(str, lag)]) for s, t, *lag in settings[option]
        ]:
            yield f"Links from {_listed(links)} were {verb}."
    if settings["scales"]:
        yield f"The model took the {_by_what(settings['scales'], '{} of {}')}."
    if terms := {name: _listed(some) for name, some in settings["time_terms"].items()}:
        yield f"The model allowed for these terms in time: {_by_what(terms, '{} ({})')}."
    yield f"Values are from {settings['estimator'] or 'the model that found each link'}."


def _lags(settings: Mapping[str, Any]) -> str:
    lags = [lag for lag in settings["lags"] if lag]
    if settings["lag_limit"]:
        lags = list(range(1, settings["lag_limit"] + 1))
    run = len(lags) > 2 and lags[-1] - lags[0] == len(lags) - 1
    tried = [f"{lags[0]} to {lags[-1]}"] if run else lags
    return f"The lags tried, in rows, were {_listed([0] * settings['same_time'] + tried)}."


def _test(settings: Mapping[str, Any]) -> str:
    if settings["threshold"] is not None:
        return f"A source was kept if its value reached {settings['threshold']:g}."
    test = f'surrogates ("{settings["method"]}")'
    if settings["method"] == "auto":
        linear = (settings["estimator"] or "").startswith("Gaussian")
        test = (
            "a linear test"
            if linear
            else "the generalised covariance measure (Shah and Peters 2020)"
        )
    return (
        f"Each source was tested by {test}, given the target's own past and its other parents, "
        f"at a level of {settings['alpha']:g} for each target's false parents together."
    )


def _notes(network: Network) -> Iterator[str]:
    trials = (network.settings or {}).get("n_trials", 1) >= MANY_TRIALS
    by_tests = (network.settings or {}).get("threshold") is None
    given = "the target's other parents" if by_tests else "the parents that were chosen before it"
    yield f"A value is the link's causation entropy, given {given}."
    if any(link.interval for link in network.links):
        yield "An effect is the target's mean change for a unit of the source."
        yield f"In brackets are 95% intervals over {'trials' if trials else 'blocks of rows'},"
        yield "which do not allow for the selection of the links."
    if any(link.p_value is not None for link in network.links):
        yield "Each p allows for all of the target's candidates."
    if not all(link.directed for link in network.links):
        yield "A star marks a link whose direction the data do not settle."
    if network.shared:
        pairs = "; ".join(f"{a} and {b}" for a, b in network.shared)
        yield f"Beyond the directed links, these move together within a step: {pairs}."


def _by_what(found: Mapping[Hashable, str], form: str) -> str:
    """Return each different text, with the names that have it."""
    texts = dict.fromkeys(found.values())
    return "; ".join(form.format(t, _listed([n for n in found if found[n] == t])) for t in texts)


def _listed(items: list[Any]) -> str:
    *first, last = map(str, items or ["none"])
    return f"{', '.join(first)} and {last}" if first else last
