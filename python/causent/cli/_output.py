"""Results as text, and where they go."""

import csv
import io
import json
import math
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._results.network import LINK_COLUMNS, Network, link_row
from .._results.storage import to_json
from .._results.tables import network_as_text, rows_as_text
from .._support.files import write_atomically
from .._support.optional import optional
from ._reading import read_positions

_FORMULA = ("=", "+", "-", "@", "\t", "\r")


class Output:
    """Checks the destinations before the work, so that a slip in them costs none of it."""

    def __init__(self, args: Namespace, formats: Sequence[str]) -> None:
        self._path = args.output
        self._plot: Any = getattr(args, "plot", None)
        self.format = getattr(args, "format", None) or self._by_suffix(formats)
        taken = [
            getattr(args, option, None) for option in ("file", "checkpoint", "network", "positions")
        ]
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

    def draw(self, result: Any, options: dict[str, Any] | None = None) -> None:
        if self._plot is not None:
            figure = result.plot(**options or {}).figure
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


class NetworkOutput(Output):
    """Also checks the options of a network's table and picture."""

    def __init__(self, args: Namespace) -> None:
        forms = ["txt", "json", "csv"] + ["graphml", "md", "tex"] * (not args.scores)
        super().__init__(args, forms)
        self.format = {"md": "markdown", "tex": "latex"}.get(self.format, self.format)
        if args.scores and self.format not in forms:
            raise ValueError(f"--scores is a table, or --json or --csv, but not --{self.format}")
        if args.plot is None and (args.positions or args.self_links is not None):
            raise ValueError("--positions and --self-links are for a picture; add --plot FILE")
        self._args, self._places = args, args.positions and read_positions(args.positions)

    def give(self, network: Network, note: str = "") -> None:
        """Write the network, with the note under a plain table, and draw it."""
        text = self._scores(network) if self._args.scores else self._links(network)
        self.write(text + note * (self.format == "txt"))
        options: dict[str, Any] = {"self_links": self._args.self_links is not False}
        if self._places:
            names = [name for name in network.names if str(name) in self._places]
            options["pos"] = {name: self._places[str(name)] for name in names}
        self.draw(network, options)

    def _links(self, network: Network) -> str:
        match self.format:
            case "json":
                return to_json(network)
            case "csv":
                return rows_text(LINK_COLUMNS, list(map(link_row, network.links)), "csv")
            case "graphml":
                return _graphml(network)
            case "txt":
                return network_as_text(network, "--same-time") + "\n"
        return network.summary("text" if self.format == "summary" else self.format)

    def _scores(self, network: Network) -> str:
        if network.scores is None:
            raise ValueError("the network is from a release that saved no scores; search again")
        columns, names = ("source", "target", "score", "p_value", "q_value"), network.names
        table = np.array([network.scores, network.p_values, network.q_values]).transpose(1, 2, 0)
        rows = [
            dict(zip(columns, (names[s], names[t], *table[s, t].tolist()), strict=True))
            for s, t in np.argwhere(~np.isnan(network.scores)).tolist()
        ]
        if self.format == "txt":
            return rows_as_text("Scores of each source's whole past", columns, rows) + "\n"
        return rows_text(columns, rows, self.format)


def record_text(record: dict[str, Any], form: str) -> str:
    """Return one result as JSON, or else as a row of CSV."""
    if form == "json":
        return json.dumps({key: _for_json(cell) for key, cell in record.items()}, indent=1) + "\n"
    cells = [", ".join(map(str, v)) if isinstance(v, list) else v for v in record.values()]
    return csv_text(list(record), [cells])


def rows_text(columns: Sequence[str], rows: Sequence[dict[str, Any]], form: str) -> str:
    """Return a table as JSON, or else as CSV. What is not known is null, or an empty cell."""
    table = [[None if row[c] != row[c] else row[c] for c in columns] for row in rows]
    if form == "json":
        records = [dict(zip(columns, map(_for_json, row), strict=True)) for row in table]
        return json.dumps(records, indent=1, default=str) + "\n"
    return csv_text(columns, table)


def _for_json(cell: Any) -> Any:
    return str(cell) if isinstance(cell, float) and not math.isfinite(cell) else cell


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
