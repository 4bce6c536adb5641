"""The commands' options and help."""

import argparse
from typing import Any, NoReturn

from .._core import __version__
from .._independence.single import METHODS
from . import _commands, _questions
from ._commands import ESTIMATOR_OF, HISTORIES, MEASURES, PAIRWISE_HISTORIES, flag

_EXAMPLES = {
    "simulate": [
        "--seed 0 -o chain.csv",
        "--link sun rain --link rain river --epsilon 0.2 --steps 500",
        "anticipatory --epsilon 0.3 --alpha 0.5",
    ],
    "discover": [
        "chain.csv --same-time -o network.json",
        "chain.csv --columns x y --plot network.png",
        "chain.csv --checkpoint run.json -o network.graphml",
    ],
    "show": [
        "network.json --latex",
        "network.json --scores -o scores.csv",
        "network.json --plot network.pdf --no-self-links",
    ],
    "compare": ["network.json data.csv --by season", "network.json data.csv --by drug --link y x"],
    "track": ["network.json chain.csv --window 200 --plot track.png --show effect"],
    "stability": ["network.json chain.csv --n-resamples 20 --seed 0"],
    "response": ["network.json chain.csv --source y --target x --csv"],
    "pairwise": ["chain.csv --lags 1 2 3 --n-tests 1"],
    "measure": [
        "chain.csv --source y --dest x",
        "chain.csv --source z --dest x --cond y --base 2 --json",
        "chain.csv --measure entropy --source x --bins 8",
    ],
}
_ASK = "NETWORK FILE"
_FORMATS = {
    "summary": "print the methods and the table, for a paper",
    "markdown": "print that as Markdown",
    "latex": "print that as LaTeX",
}
_NAMES: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "NAME"}
_WHOLE: dict[str, Any] = {"type": int, "metavar": "N"}
_REAL: dict[str, Any] = {"type": float, "metavar": "X"}


class UsageError(Exception):
    """The command line cannot be parsed."""


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        style = argparse.RawDescriptionHelpFormatter
        super().__init__(**options, formatter_class=style, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def whole_or_auto(text: str) -> int | str:
    if text != "auto" and not text.removeprefix("-").isdecimal():
        raise argparse.ArgumentTypeError(f"must be a whole number or auto, not {text!r}")
    return text if text == "auto" else int(text)


_AUTO: dict[str, Any] = _WHOLE | {"type": whole_or_auto}


def count(text: str) -> int:
    if int(text) < 0:
        raise argparse.ArgumentTypeError(f"must be at least 0, not {text}")
    return int(text)


def base(text: str) -> float | str:
    return text if text == "e" else float(text)


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="causent",
        description="Find which time series drive which, by causation entropy.",
        epilog=_examples([f"{name} {lines[0]}" for name, lines in _EXAMPLES.items()]),
    )
    top.add_argument("--version", action="version", version=f"causent {__version__}")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary, usage, add_options in [
        ("discover", "find who drives whom, and at which lag", "FILE", _discover),
        ("show", "print or draw a saved network", "NETWORK", _show),
        ("compare", "test whether links differ between groups", f"{_ASK} --by NAME", _compare),
        ("track", "follow links through time", f"{_ASK} --window N", _track),
        ("stability", "count how often resamples find each pair", _ASK, _stability),
        ("response", "give a link's shape", f"{_ASK} --source NAME --target NAME", _response),
        ("pairwise", "estimate one measure for every pair", "FILE", _pairwise),
        ("measure", "estimate one measure, with its test", "FILE --source NAME", _measure),
        ("simulate", "write coupled logistic maps with known links, as CSV", "[SYSTEM]", _simulate),
    ]:
        command = commands.add_parser(
            name,
            help=summary,
            usage=f"%(prog)s {usage} [options]",
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=_examples([f"{name} {line}" for line in _EXAMPLES[name]]),
        )
        command.set_defaults(run=getattr(_questions, name, None) or getattr(_commands, name))
        add_options(command)
        if name not in ("show", "compare", "track", "response"):
            text = "the same seed gives the same result"
            command.add_argument("--seed", type=count, metavar="N", help=text)
    return top


def _examples(lines: list[str]) -> str:
    return "examples:\n" + "\n".join(f"  causent {line}" for line in lines)


def _discover(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--columns", **_NAMES, help="the variables (default: all but time, trials and --cond)")
    add("--targets", **_NAMES, help="search for the parents of these alone")
    add("--cond", **_NAMES, help="known drivers: conditioned on, never reported")
    lags = command.add_mutually_exclusive_group().add_argument
    lags("--max-lag", **_AUTO, help="try lags 1 to N (default: auto, as far as the data show)")
    lags("--lags", **_WHOLE, nargs="+", help="try these lags")
    add("--same-time", action="store_true", default=None, help="add the links within one step")
    add("--alpha", **_REAL, help="each target's chance of any false parent (default 0.05)")
    add("--threshold", **_REAL, help="a tolerance in place of the tests")
    for option, effect in {"--require": "keep", "--forbid": "never consider"}.items():
        text = f"SOURCE TARGET [LAG]: a link to {effect}; may be repeated"
        add(option, nargs="+", action="append", metavar="WORD", help=text)
    add("--checkpoint", metavar="FILE", help="keep each finished target here, and resume from it")
    _progress(command)
    _file(command)
    _estimator(command)
    _network_output(command)


def _show(command: argparse.ArgumentParser) -> None:
    command.add_argument("network", metavar="NETWORK", help="a .json file that discover wrote")
    _network_output(command)


def _compare(command: argparse.ArgumentParser) -> None:
    _question(command)
    command.add_argument("--by", **_NAMES, required=True, help="the columns that label the groups")
    _of_links(command)


def _track(command: argparse.ArgumentParser) -> None:
    _question(command)
    command.add_argument("--window", **_WHOLE, required=True, help="its length, in steps of time")
    command.add_argument("--step", **_WHOLE, help="between windows (default: half a window)")
    _of_links(command)


def _stability(command: argparse.ArgumentParser) -> None:
    _question(command)
    command.add_argument("--n-resamples", **_WHOLE, help="default 100")
    _progress(command)


def _response(command: argparse.ArgumentParser) -> None:
    _question(command)
    for option in "--source", "--target":
        command.add_argument(option, metavar="NAME", required=True, help="a variable")
    command.add_argument("--lag", type=count, metavar="N", help="default: each that has the link")


def _question(command: argparse.ArgumentParser) -> None:
    """Add what the commands that take a network and its data share."""
    command.add_argument("network", metavar="NETWORK", help="a .json file that discover wrote")
    _file(command)
    command.add_argument("--cond", **_NAMES, help="known drivers, as they were given to discover")
    _output(command, ["json", "csv"], "the result")


def _of_links(command: argparse.ArgumentParser) -> None:
    add, text = command.add_argument, "SOURCE TARGET [LAG]; may be repeated (default: all links)"
    add("--link", nargs="+", action="append", metavar="WORD", help=text)
    add("--show", choices=["value", "effect"], help="what --plot draws (default: value)")
    add("--self-links", action=argparse.BooleanOptionalAction, help="in --plot (default: no)")
    _progress(command)


def _progress(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--workers", **_WHOLE, help="threads (default: the CPUs this process may use)")
    add("--progress", action=argparse.BooleanOptionalAction, help="default: for a long run")


def _pairwise(command: argparse.ArgumentParser) -> None:
    add, measures = command.add_argument, ["transfer-entropy", "mutual-information"]
    add("--columns", **_NAMES, help="the variables (default: all but time, trials and --cond)")
    add("--cond", **_NAMES, help="columns to condition on")
    add("--measure", choices=measures, metavar="NAME", help=f"{' (default) or '.join(measures)}")
    add("--lags", **_WHOLE, nargs="+", help="default 1")
    for option in PAIRWISE_HISTORIES:
        add(flag(option), **_WHOLE, help=HISTORIES[option].replace(", or auto", ""))
    add("--n-tests", type=count, metavar="N", help="surrogates; any N tests under auto (default 0)")
    _progress(command)
    _file(command)
    _estimator(command)
    _output(command, ["json", "csv"], "a heat map")


def _measure(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add(
        "--measure",
        choices=MEASURES,
        default="transfer-entropy",
        type=lambda name: name.replace("_", "-"),
        metavar="NAME",
        help=f"{', '.join(MEASURES)} (default: the first)",
    )
    add("--source", **_NAMES, required=True, help="the columns of the first, or only, series")
    add("--dest", "--target", **_NAMES, help="the columns of the second series")
    add("--cond", **_NAMES, help="columns to condition on")
    for option, text in HISTORIES.items():
        add(flag(option), **(_AUTO if "auto" in text else _WHOLE), help=text)
    add("--n-tests", type=count, metavar="N", help="surrogates; 0 for no test (default 199)")
    add("--interval", action="store_true", default=None, help="add the value's 95%% interval")
    add("--workers", **_WHOLE, help="threads (default: the CPUs this process may use)")
    _file(command)
    _estimator(command)
    _output(command, ["json", "csv"], "the test's null distribution")


def _simulate(command: argparse.ArgumentParser) -> None:
    add, systems = command.add_argument, ["oscillators", "anticipatory"]
    add("system", nargs="?", choices=systems, default=systems[0], help="default: oscillators")
    add(
        "--link",
        nargs=2,
        action="append",
        metavar=("SOURCE", "TARGET"),
        help="may be repeated (default: the chain z to y to x)",
    )
    add("--epsilon", **_REAL, default=0.2, help="coupling strength (default 0.2)")
    add("--steps", **_WHOLE, default=2000, help="rows (default 2000)")
    add("--a", **_REAL, help="parameter of the logistic map (default 4)")
    add("--blink", **_REAL, help="chance that a link is on, at each step (default 1)")
    add("--alpha", **_REAL, help="share of the coupling that is anticipatory (default 1)")
    add("--discard", **_REAL, help="the run-in, as a share of the steps (default 0.05)")
    add("-o", "--output", metavar="FILE", help="write here, not to standard output")


def _file(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "file",
        metavar="FILE",
        help="text, also as .gz; .xlsx, .npy or Parquet; - is standard input",
    )
    add = command.add_argument_group("time, trials and missing values").add_argument
    add("--time", action="append", metavar="NAME", help="time, or its parts: year,month,day")
    add("--trials", "--trial", **_NAMES, help="columns that label separate recordings")
    add("--where", action="append", metavar="NAME", help="explain only the rows where it is true")
    add("--exclude", **_NAMES, help="columns to ignore")
    add("--nan-policy", choices=["raise", "omit"], help="omit drops rows that need a missing value")

    add = command.add_argument_group("the file's layout, where it is ambiguous").add_argument
    add("--sep", metavar="CHAR", help="between cells: one character, tab or space")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--header", type=count, metavar="N", help="the line of the column names; 0 for none")
    add("--skip-footer", type=count, metavar="N", help="lines to ignore at the end")
    add("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y")
    add("--na", action="append", metavar="TEXT", help="a further mark of missing values")
    add("--sheet", metavar="NAME", help="of a workbook that has several")
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default utf-8)")


def _estimator(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("estimator and test").add_argument
    kinds = ["ksg", "binned", "discrete", "ordinal", "gaussian"]
    add("--estimator", choices=kinds, help="default: discrete for labels and few values, else ksg")
    meanings = ["neighbours", "algorithm, 1 or 2", "Theiler window", "bins", "pattern length"]
    for (option, kind), meaning in zip(ESTIMATOR_OF.items(), meanings, strict=True):
        add(flag(option), **_WHOLE, help=f"{kind}: {meaning}")
    add("--method", choices=METHODS, metavar="NAME", help=f"the test: {', '.join(METHODS)}")
    add("--base", type=base, metavar="X", help="2 gives bits (default e: nats)")


def _network_output(command: argparse.ArgumentParser) -> None:
    formats = ["json", "csv", "graphml", "summary", "markdown", "latex"]
    add = _output(command, formats, "the network").add_argument
    add("--scores", action="store_true", help="print every pair's score, in place of the links")
    add("--positions", metavar="FILE", help="for --plot: a table of name, x and y")
    add("--self-links", action=argparse.BooleanOptionalAction, help="in --plot (default: yes)")


def _output(command: argparse.ArgumentParser, formats: list[str], picture: str) -> Any:
    group = command.add_argument_group("output (default: a table)")
    one_format = group.add_mutually_exclusive_group()
    for form in formats:
        text = _FORMATS.get(form, f"print {form}")
        one_format.add_argument(
            f"--{form}", dest="format", action="store_const", const=form, help=text
        )
    group.add_argument("-o", "--output", metavar="FILE", help="write here, in its suffix's format")
    group.add_argument("--plot", metavar="FILE", help=f"draw {picture}: .png, .pdf or .svg")
    return group
