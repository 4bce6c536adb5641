"""Results as text, and where they go."""

import csv
import dataclasses
import io
import json
import math
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from .._results.network import Link, Network
from .._results.storage import to_json
from .._results.tables import network_as_text
from .._support.files import write_atomically
from .._support.optional import optional

_FORMULA = ("=", "+", "-", "@", "\t", "\r")


class Output:
    """Checks the destinations before the work, so that a slip in them costs none of it."""

    def __init__(self, args: Namespace, formats: Sequence[str]) -> None:
        self._path = args.output
        self._plot: Any = getattr(args, "plot", None)
        self.format = getattr(args, "format", None) or self._by_suffix(formats)
        taken = [getattr(args, option, None) for option in ("file", "checkpoint")]
        for flag, path in {"--output": self._path, "--plot": self._plot}.items():
            if path is None:
                continue
            if Path(path).is_dir() or not Path(path).parent.is_dir():
                raise ValueError(f"{flag} {path} must be a file in a folder that exists")
            if any(Path(path).resolve() == Path(other).resolve() for other in filter(None, taken)):
                raise ValueError(f"{flag} would overwrite {path}, which this command also uses")
            taken.append(path)
        if self.format == "graphml":
            optional("networkx")
        if self._plot is not None:
            optional("matplotlib").use("agg")
            kinds = optional("matplotlib.backend_bases").FigureCanvasBase.get_supported_filetypes()
            if _suffix(self._plot) not in kinds:
                raise ValueError(f"--plot {self._plot} must end in .png, .pdf, .svg or the like")
            trial = optional("matplotlib.figure").Figure(figsize=(1, 1))
            trial.text(0, 0, "trial")
            self._picture(trial)

    def _by_suffix(self, formats: Sequence[str]) -> str:
        suffix = _suffix(self._path or "")
        if suffix and suffix not in formats:
            endings = ", ".join(f".{one}" for one in formats)
            raise ValueError(f"--output {self._path} must end in one of {endings}")
        return suffix or formats[0]

    def write(self, text: str) -> None:
        if self._path is None:
            sys.stdout.write(text)
            sys.stdout.flush()
        else:  # without the byte-order mark, Excel garbles names that are not ASCII
            marked = self.format == "csv" and not text.isascii()
            write_atomically(self._path, text.encode("utf-8-sig" if marked else "utf-8"))

    def draw(self, result: Any) -> None:
        if self._plot is not None:
            figure = result.plot().figure
            write_atomically(self._plot, self._picture(figure))
            optional("matplotlib.pyplot").close(figure)

    def _picture(self, figure: Any) -> bytes:
        picture = io.BytesIO()
        try:
            figure.savefig(picture, format=_suffix(self._plot), dpi=200, bbox_inches="tight")
        except Exception as error:  # each backend has errors of its own, such as for a missing TeX
            cause = str(error).partition("\n")[0]
            raise ValueError(f"--plot {self._plot} cannot be drawn: {cause}") from None
        return picture.getvalue()


def _suffix(path: str) -> str:
    return Path(path).suffix[1:].lower()


def network_text(network: Network, form: str) -> str:
    if form == "json":
        return to_json(network)
    if form == "csv":
        header = [field.name for field in dataclasses.fields(Link)]
        return csv_text(header, map(dataclasses.astuple, network.links))
    if form == "graphml":
        return _graphml(network)
    return network_as_text(network, "--same-time") + "\n"


def record_text(record: dict[str, Any], form: str) -> str:
    """Return one result as JSON, or else as a row of CSV."""
    if form == "json":
        odd = {
            k: str(v) for k, v in record.items() if isinstance(v, float) and not math.isfinite(v)
        }
        return json.dumps(record | odd, indent=1) + "\n"
    cells = [", ".join(map(str, v)) if isinstance(v, list) else v for v in record.values()]
    return csv_text(list(record), [cells])


def csv_text(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(
        [f"'{c}" if isinstance(c, str) and c.lstrip(" ").startswith(_FORMULA) else c for c in row]
        for row in [header, *rows]
    )
    return text.getvalue()


def _graphml(network: Network) -> str:
    networkx, graph = optional("networkx"), network.to_networkx()
    graph.graph.update(unit=network.unit, seed=str(network.seed))
    for number, (*_, data) in enumerate(graph.edges(data=True)):
        data["id"] = f"e{number}"  # unique in the file, which the lag is not
    networkx.set_node_attributes(graph, {name: str(name) for name in graph}, "label")
    lines = networkx.generate_graphml(graph, edge_id_from_attribute="id")
    return "\n".join(['<?xml version="1.0" encoding="utf-8"?>', *lines, ""])
