"""The finished steps of a search, kept in a file. docs/scaling.md describes the format."""

import dataclasses
import hashlib
import itertools
import os
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from .._core import __version__
from .._data.dataset import Dataset
from .._data.timeline import Timeline
from .._results.network import Link
from .._results.storage import link_fields, link_of, score_fields
from .._search.ordering import Tie
from .._support.arrays import Array
from .._support.checks import whole
from .._support.errors import InputError, Option, Part, warn
from .._support.files import PathLike, document, opened, write_atomically
from .job import Found

_VERSION = 2


class Steps:
    """The finished steps of a search, each by the place of its target, or of its group's first."""

    def __init__(self) -> None:
        self.lagged: dict[int, Found] = {}  # only where same-time links follow
        self.ties: dict[int, list[Tie]] = {}
        self.finished: dict[int, Found] = {}

    def write(self) -> None:
        """Keep them. Without a file, there is nothing to do."""


class Checkpoint(Steps):
    """Opens or creates the file. In it, a variable is its place among `names`, so any name will do.

    `call` is what decides the result, as JSON; with `adopt`, a saved seed replaces `seed`.
    """

    def __init__(
        self, path: PathLike, names: list[Hashable], call: dict[str, Any], seed: int, adopt: bool
    ) -> None:
        super().__init__()
        self._path, self._call, self.seed = path, call, seed
        self._places = {name: place for place, name in enumerate(names)}
        self._version = _VERSION  # a file keeps its own, so that its call goes on meaning the same
        self._entries: dict[tuple[str, int], dict[str, Any]] = {}
        if os.path.exists(path):
            self._resume(names, adopt)
        else:
            self.write()  # a path that cannot be written fails now, not after the first target

    def write(self) -> None:
        fields = {
            "call": self._call,
            "seed": self.seed,
            "lagged": [self._entry("lagged", *item) for item in self.lagged.items()],
            "ties": [{"group": first, "ties": ties} for first, ties in self.ties.items()],
            "finished": [self._entry("finished", *item) for item in self.finished.items()],
        }
        write_atomically(self._path, document("checkpoint", self._version, fields).encode())

    def _entry(self, stage: str, place: int, found: Found) -> dict[str, Any]:
        if (stage, place) not in self._entries:
            self._entries[stage, place] = found._asdict() | {
                "target": place,
                "links": [link_fields(_renamed(link, self._places)) for link in found.links],
                "scores": score_fields(found.scores),
            }
        return self._entries[stage, place]

    def _resume(self, names: list[Hashable], adopt: bool) -> None:
        with opened(self._path, "checkpoint", _VERSION) as saved:
            seed, release = whole("seed", saved["seed"], 0), saved["causent"]
            other = [key for key, value in self._call.items() if saved["call"].get(key) != value]
            if not other:
                for stage, found in ("lagged", self.lagged), ("finished", self.finished):
                    found |= (_found(entry, names) for entry in saved.get(stage, []))
                for entry in saved.get("ties", []):
                    self.ties[entry["group"]] = [Tie(*tie) for tie in entry["ties"]]
        differing: list[Part] = [", ".join(other)]
        if not adopt and seed != self.seed:
            differing += [", " if other else "", Option("rng"), f" (its seed is {seed})"]
        if any(differing):
            raise InputError(
                f"the checkpoint {self._path} is of a search with other ",
                *differing,
                "; repeat that search, delete the file or give another path",
            )
        if (saved["version"], release) != (_VERSION, __version__) and (
            self.lagged or self.finished
        ):
            warn(
                f"the checkpoint {self._path} is from causent {release}, whose links may differ "
                "from this release's; delete it to search every target again"
            )
        self.seed, self._version = seed, saved["version"]


def made_with_one_lag(path: PathLike) -> bool:
    """Whether the file is of format 1, and of a search at the one lag that was then the default."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"checkpoint must be the path of a file, not {path!r}")
    if not os.path.exists(path):
        return False
    with opened(path, "checkpoint", _VERSION) as saved:
        return bool(saved["version"] == 1 and saved["call"]["lags"] == [1])


def _found(entry: dict[str, Any], names: list[Hashable]) -> tuple[int, Found]:
    return whole("target", entry["target"], 0, len(names) - 1), Found(
        [_renamed(link_of(fields), names) for fields in entry["links"]],
        np.array(entry.get("scores", [None] * len(names)), float).reshape(len(names)),
        *([(int(a), int(b)) for a, b in entry.get(key, [])] for key in ("drivers", "beyond")),
    )


def _renamed(link: Link, names: Any) -> Link:
    return dataclasses.replace(link, source=names[link.source], target=names[link.target])


def fingerprint(dataset: Dataset) -> str:
    """Digest the values and their time axis, whatever held them and on whatever machine."""
    timeline, rows = dataset.timeline, dataset.recorded
    shape = [[len(columns) for columns in table.variables.values()] for table in dataset.tables]
    labels = [int(column.labels) for column in dataset.columns]
    axis = [np.searchsorted(rows, timeline.starts), timeline.elapsed[rows]]
    values = (column.values[rows] for column in dataset.columns)
    return _digest(itertools.chain(map(np.asarray, [*shape, labels]), axis, values))


def fingerprint_targets(timeline: Timeline) -> str | None:
    return None if timeline.targets is None else _digest([timeline.targets])


def fingerprint_links(
    links: Iterable[tuple[Hashable, Hashable, int]], names: list[Hashable]
) -> str:
    place = {name: i for i, name in enumerate(names)}
    return _digest([np.array(sorted((place[s], place[t], lag) for s, t, lag in links))])


def _digest(arrays: Iterable[Array]) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(array.size.to_bytes(8, "little") + array.astype("<f8").tobytes())
    return digest.hexdigest()


def settings(estimator: Any) -> dict[str, Any]:
    """Leave out the defaults, so that an option added later does not disown older checkpoints."""
    changed = {
        field.name: str(value)
        for field in dataclasses.fields(estimator)
        if (value := np.asarray(getattr(estimator, field.name)).tolist()) != field.default
    }
    return {"kind": type(estimator).__name__, **changed}
