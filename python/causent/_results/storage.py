"""A network as JSON. docs/scaling.md describes the format; every release reads every version."""

import math
from collections.abc import Hashable
from typing import Any

import numpy as np

from .._independence.kind import KINDS
from .._resampling.units import Interval
from .._support.arrays import Array
from .._support.checks import choice, flag, real, whole
from .._support.files import PathLike, document, opened
from .network import Link, Network

_VERSION = 2
# The settings that may list names, and those that hold something for each of some names.
_OF_NAMES = "targets", "require", "forbid", "time", "trials", "where"
_BY_NAME = "time_terms", "scales"


def to_json(network: Network) -> str:
    fields = {
        "names": [_plain(name) for name in network.names],
        "unit": network.unit,
        "seed": network.seed,
        "n_samples": network.n_samples,
        "n_rows": network.n_rows,
        "scores": None if network.scores is None else list(map(score_fields, network.scores)),
        "shared": network.shared and [_plain(pair) for pair in network.shared],
        "settings": network.settings and _settings_fields(network.settings),
        "links": [link_fields(link) for link in network.links],
    }
    return document("network", _VERSION, fields)


def load(path: PathLike) -> Network:
    with opened(path, "network", _VERSION) as fields:
        names = [_name(name) for name in fields["names"]]
        links = [link_of(link) for link in fields["links"]]
        if strays := {end for link in links for end in (link.source, link.target)} - set(names):
            raise ValueError(f"a link joins {strays.pop()!r}, which is not among its names")
        used, given = (
            None if fields.get(key) is None else whole(key, fields[key], 0)
            for key in ("n_samples", "n_rows")
        )
        scores = fields.get("scores")
        if scores is not None:
            scores = np.array(scores, float).reshape(len(names), len(names))
        shared, settings = fields.get("shared"), fields.get("settings")
        shared = shared and [(_name(a), _name(b)) for a, b in shared]
        unit, seed = str(fields["unit"]), whole("seed", fields["seed"], 0)
        settings = settings and _settings(settings)
        return Network(names, links, unit, seed, used, given, scores, shared, settings)


def _settings_fields(settings: dict[str, Any]) -> dict[str, Any]:
    """JSON's keys are only text, so what is by name becomes a list of pairs."""
    lists = {k: list(map(_plain, settings[k])) for k in _OF_NAMES if isinstance(settings[k], list)}
    pairs = {k: [[_plain(name), one] for name, one in settings[k].items()] for k in _BY_NAME}
    return settings | lists | pairs


def _settings(fields: dict[str, Any]) -> dict[str, Any]:
    lists = {
        key: list(map(_name, fields[key])) for key in _OF_NAMES if isinstance(fields[key], list)
    }
    return fields | lists | {key: {_name(n): one for n, one in fields[key]} for key in _BY_NAME}


def score_fields(scores: Array) -> list[float | None]:
    return [None if math.isnan(score) else score for score in scores.tolist()]


def link_fields(link: Link) -> dict[str, Any]:
    return {
        "source": _plain(link.source),
        "target": _plain(link.target),
        "lag": link.lag,
        "value": link.value if math.isfinite(link.value) else str(link.value),
        "p_value": link.p_value,
        "n_samples": link.n_samples,
        "directed": link.directed,
        "interval": link.interval,
        "effect": link.effect,
        "effect_interval": link.effect_interval,
        "kind": link.kind,
    }


def link_of(fields: dict[str, Any]) -> Link:
    return Link(
        _name(fields["source"]),
        _name(fields["target"]),
        whole("lag", fields["lag"], 0),
        float(fields["value"]),
        None if fields["p_value"] is None else real("p_value", fields["p_value"], 0, 1),
        whole("n_samples", fields["n_samples"], 0),
        flag("directed", fields.get("directed", fields["lag"] > 0)),
        _interval(fields.get("interval")),
        None if fields.get("effect") is None else real("effect", fields["effect"]),
        _interval(fields.get("effect_interval")),
        fields.get("kind") and choice("kind", fields["kind"], KINDS),
    )


def _interval(ends: Any) -> Interval | None:
    if ends is None:
        return None
    low, high = (real("an interval's end", end) for end in ends)
    return low, high


def _plain(name: Any) -> Any:
    """A list cannot be a name, so it is free to stand for a tuple."""
    if isinstance(name, tuple):
        return [_plain(part) for part in name]
    if isinstance(name, np.generic) and name.dtype.kind in "biufU":
        name = name.item()
    if name is None or type(name) in (str, int, bool):
        return name
    if type(name) is float and math.isfinite(name):
        return name
    raise TypeError(
        f"the name {name!r} is a {type(name).__name__}, which cannot be saved; name the variables "
        "with text, finite numbers or tuples of them"
    )


def _name(plain: Any) -> Hashable:
    name: Hashable = tuple(map(_name, plain)) if isinstance(plain, list) else _plain(plain)
    return name
