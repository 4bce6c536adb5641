"""The commands that start from a saved network."""

from argparse import Namespace
from collections.abc import Hashable
from typing import Any

import causent as ce

from .._data.frames import Frame
from .._results.answers import Answer
from ._columns import Sheet
from ._commands import given, link_of
from ._output import NetworkOutput, Output, rows_text


def show(args: Namespace) -> None:
    output = NetworkOutput(args)
    output.give(ce.Network.load(args.network))


def compare(args: Namespace) -> None:
    asked = _Question(args)
    result = ce.compare(*asked.both, asked.sheet.find("by"), links=asked.links, **asked.options)
    asked.answer(result)


def track(args: Namespace) -> None:
    asked = _Question(args)
    options = given(args, "step") | asked.options
    asked.answer(ce.track(*asked.both, args.window, links=asked.links, **options))


def stability(args: Namespace) -> None:
    asked = _Question(args)
    result = ce.stability(*asked.both, rng=args.seed, **given(args, "n_resamples") | asked.options)
    asked.answer(result, f"Repeat with --seed {result.seed}\n" * (args.seed is None))


def response(args: Namespace) -> None:
    asked = _Question(args)
    source, target = (asked.name(option) for option in ("source", "target"))
    asked.answer(ce.response(*asked.both, source, target, lag=args.lag, **asked.options))


class _Question:
    """A network and its file. The columns of time, trials and `where` default to the network's."""

    def __init__(self, args: Namespace) -> None:
        self._args, self._output = args, Output(args, ["txt", "json", "csv"])
        network = ce.Network.load(args.network)
        for option in "time", "trials", "where":
            if isinstance(names := (network.settings or {}).get(option), list):
                setattr(args, option, getattr(args, option) or list(map(str, names)))
        self.sheet = sheet = Sheet(args, network.names)
        if missing := [name for name in network.names if name not in sheet.names]:
            raise ValueError(
                f"{args.file} has no column {missing[0]!r}, which {args.network} has; its columns "
                f"are {sheet.names}"
            )
        data, cond = sheet.frames(network.names, sheet.find("cond"))
        self.both: tuple[ce.Network, Frame] = network, data
        self.options: dict[str, Any] = given(args, "nan_policy", "workers", "progress")
        self.options |= sheet.options | {"cond": cond if cond.fields else None}

    @property
    def links(self) -> list[tuple[Hashable, ...]] | None:
        return [link_of(self.sheet, "link", words) for words in self._args.link or []] or None

    def name(self, option: str) -> Hashable:
        first, *more = self.sheet.find(option, [getattr(self._args, option)])
        if more:
            raise ValueError(f"--{option} takes one column")
        return first

    def answer(self, result: Answer, note: str = "") -> None:
        form = self._output.format
        text = (
            f"{result}\n{note}" if form == "txt" else rows_text(result.columns, result.rows, form)
        )
        self._output.write(text)
        self._output.draw(result, given(self._args, "show", "self_links"))
