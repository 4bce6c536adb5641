"""The finished targets of a search, kept in a file. docs/scaling.md describes the format."""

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
from .._support.arrays import Array
from .._support.checks import whole
from .._support.errors import InputError, Option, Part, warn
from .._support.files import PathLike, document, opened, write_atomically
from .job import Found

_VERSION = 1


class Checkpoint:
    """Opens or creates the file. In it, a variable is its place among `names`, so any name will do.

    `call` is what decides the result, as JSON; with `adopt`, a saved seed replaces `seed`.
    """

    def __init__(
        self, path: PathLike, names: list[Hashable], call: dict[str, Any], seed: int, adopt: bool
    ) -> None:
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"checkpoint must be the path of a file, not {path!r}")
        self._path, self._call, self.seed = path, call, seed
        self._places = {name: place for place, name in enumerate(names)}
        self._entries: list[dict[str, Any]] = []
        self.found: dict[Hashable, Found] = {}
        if os.path.exists(path):
            self._resume(names, adopt)
        else:
            self._write()  # a path that cannot be written fails now, not after the first target

    def keep(self, target: Hashable, found: Found) -> None:
        placed = [link_fields(_renamed(link, self._places)) for link in found.links]
        scores = score_fields(found.scores)
        self._entries.append({"target": self._places[target], "links": placed, "scores": scores})
        self._write()

    def _write(self) -> None:
        fields = {"call": self._call, "seed": self.seed, "finished": self._entries}
        write_atomically(self._path, document("checkpoint", _VERSION, fields).encode())

    def _resume(self, names: list[Hashable], adopt: bool) -> None:
        with opened(self._path, "checkpoint", _VERSION) as saved:
            seed, release = whole("seed", saved["seed"], 0), saved["causent"]
            other = [key for key, value in self._call.items() if saved["call"].get(key) != value]
            if not other:
                self._entries = saved["finished"]
                self.found = {
                    names[entry["target"]]: Found(
                        [_renamed(link_of(fields), names) for fields in entry["links"]],
                        np.array(entry.get("scores", [None] * len(names)), float).reshape(
                            len(names)
                        ),
                    )
                    for entry in self._entries
                }
        differing: list[Part] = [", ".join(other)]
        if not adopt and seed != self.seed:
            differing += [", " if other else "", Option("rng"), f" (its seed is {seed})"]
        if any(differing):
            raise InputError(
                f"the checkpoint {self._path} is of a search with other ",
                *differing,
                "; repeat that search, delete the file or give another path",
            )
        older = any("scores" not in entry for entry in self._entries)
        if older or (release != __version__ and self.found):
            warn(
                f"the checkpoint {self._path} is from causent {release}, whose links may differ "
                "from this release's; delete it to search every target again"
            )
        self.seed = seed


def _renamed(link: Link, names: Any) -> Link:
    return dataclasses.replace(link, source=names[link.source], target=names[link.target])


def fingerprint(dataset: Dataset) -> str:
    """Digest the values and their time axis, whatever held them and on whatever machine."""
    timeline = dataset.timeline
    rows = np.arange(timeline.length) if timeline.recorded is None else timeline.recorded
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
