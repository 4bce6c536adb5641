"""The commands' options and help."""

import argparse
from typing import Any, NoReturn

from .._core import __version__
from .._independence.single import METHODS
from . import _commands
from ._commands import ESTIMATOR_OF, HISTORIES, MEASURES, flag

_EXAMPLES = {
    "simulate": [
        "--seed 0 -o chain.csv",
        "--link sun rain --link rain river --epsilon 0.2 --steps 500",
        "anticipatory --epsilon 0.3 --alpha 0.5",
    ],
    "discover": [
        "chain.csv --same-time",
        "chain.csv --columns x y --plot network.png",
        "chain.csv --checkpoint run.json -o network.graphml",
    ],
    "measure": [
        "chain.csv --source y --dest x",
        "chain.csv --source z --dest x --cond y --base 2 --json",
        "chain.csv --measure entropy --source x --bins 8",
    ],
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
        command.set_defaults(run=getattr(_commands, name))
        add_options(command)
        command.add_argument(
            "--seed", type=count, metavar="N", help="the same seed gives the same result"
        )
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
    add("--progress", action=argparse.BooleanOptionalAction, help="default: for a long run")
    _analysis(command, ["json", "csv", "graphml"], "the network")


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
    _analysis(command, ["json", "csv"], "the test's null distribution")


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


def _analysis(command: argparse.ArgumentParser, formats: list[str], picture: str) -> None:
    """Add what `discover` and `measure` share."""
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

    add = command.add_argument_group("estimator and test").add_argument
    kinds = ["ksg", "binned", "discrete", "ordinal", "gaussian"]
    add("--estimator", choices=kinds, help="default: discrete for labels and few values, else ksg")
    meanings = ["neighbours", "algorithm, 1 or 2", "Theiler window", "bins", "pattern length"]
    for (option, kind), meaning in zip(ESTIMATOR_OF.items(), meanings, strict=True):
        add(flag(option), **_WHOLE, help=f"{kind}: {meaning}")
    add("--method", choices=METHODS, metavar="NAME", help=f"the test: {', '.join(METHODS)}")
    add("--base", type=base, metavar="X", help="2 gives bits (default e: nats)")
    add("--workers", **_WHOLE, help="threads (default: the CPUs this process may use)")

    group = command.add_argument_group("output (default: a table)")
    one_format = group.add_mutually_exclusive_group()
    for form in formats:
        one_format.add_argument(
            f"--{form}", dest="format", action="store_const", const=form, help=f"print {form}"
        )
    group.add_argument("-o", "--output", metavar="FILE", help="write here, in its suffix's format")
    group.add_argument("--plot", metavar="FILE", help=f"draw {picture}: .png, .pdf or .svg")
