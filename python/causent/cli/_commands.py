"""Each command, as a call of the Python interface."""

import dataclasses
import inspect
from argparse import Namespace
from collections.abc import Hashable
from typing import Any

import numpy as np

import causent as ce

from .._results.tables import rows_as_text
from ..estimators import named
from ._columns import Sheet
from ._output import NetworkOutput, Output, csv_text, record_text, rows_text

MEASURES: dict[str, Any] = {
    function.__name__.replace("_", "-"): function
    for function in (
        ce.transfer_entropy,
        ce.causation_entropy,
        ce.mutual_information,
        ce.active_information,
        ce.entropy,
        ce.entropy_rate,
    )
}
ESTIMATOR_OF = {"k": "ksg", "ksg_id": "ksg", "theiler": "ksg", "bins": "binned", "order": "ordinal"}
HISTORIES = {
    "src_hist_len": "values of the source's past, or auto (default 1)",
    "dest_hist_len": "values of the destination's past, or auto (default 1)",
    "cond_hist_len": "values of each condition's past (default 1)",
    "hist_len": "values of the past, for a measure of one series, or auto (default 1)",
    "prop_time": "extra delay of the source: the lag less 1, or auto (default 0)",
    "cond_prop_time": "extra delay of the conditions (default 0)",
    "step_size": "rows between the values of a past (default 1)",
}
PAIRWISE_HISTORIES = "src_hist_len", "dest_hist_len", "step_size"
_SHARED = ("base", "nan_policy", "workers")


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def discover(args: Namespace) -> None:
    output = NetworkOutput(args)
    options = given(args, *_SHARED, "max_lag", "lags", "same_time", "alpha", "threshold", "method")
    estimator, sheet = _estimator(args), Sheet(args)
    data, cond = sheet.frames(sheet.find("columns"), sheet.find("cond"))
    network = ce.discover(
        data,
        cond=cond if cond.fields else None,
        targets=sheet.find("targets") or None,
        require=[link_of(sheet, "require", words) for words in args.require or []],
        forbid=[link_of(sheet, "forbid", words) for words in args.forbid or []],
        **sheet.options,
        estimator=estimator,
        rng=args.seed,
        checkpoint=args.checkpoint,
        progress=args.progress,
        **options,
    )
    output.give(network, _seed_line(args, network.seed) * (args.method not in (None, "auto")))


def pairwise(args: Namespace) -> None:
    output, estimator, sheet = Output(args, ["txt", "json", "csv"]), _estimator(args), Sheet(args)
    data, cond = sheet.frames(sheet.find("columns"), sheet.find("cond"))
    result = ce.pairwise(
        data,
        measure=(args.measure or "transfer-entropy").replace("-", "_"),
        cond=cond if cond.fields else None,
        **sheet.options,
        estimator=estimator,
        rng=args.seed,
        **given(args, *_SHARED, *PAIRWISE_HISTORIES, "lags", "n_tests", "method", "progress"),
    )
    frame: Any = result.to_pandas()
    columns, rows = list(frame), frame.astype(object).to_dict("records")
    if output.format == "txt":
        text = rows_as_text(f"Pairwise {result.measure}, in {result.unit}", columns, rows) + "\n"
        output.write(text + _seed_line(args, result.seed) * (args.method not in (None, "auto")))
    else:
        output.write(rows_text(columns, rows, output.format))
    output.draw(result)


def measure(args: Namespace) -> None:
    output, function = Output(args, ["txt", "json", "csv"]), MEASURES[args.measure]
    accepted = set(inspect.signature(function).parameters)
    paired = bool(accepted & {"dest", "y"})
    tested = function not in (ce.entropy, ce.entropy_rate)
    test_options = ["n_tests", "method", "seed", "plot"]
    accepted |= {"seed"} if args.interval else set()
    accepted |= {*(["dest"] if paired else []), *(test_options if tested else [])}
    for option in given(args, "dest", "cond", *HISTORIES, *test_options):
        if option not in accepted:
            raise ValueError(f"{args.measure} takes no {flag(option)}")
    if paired and not args.dest:
        raise ValueError(f"{args.measure} needs a second series; name it with --dest")
    if args.n_tests == 0 and (
        idle := given(args, "method", "plot", *["seed"] * (not args.interval))
    ):
        raise ValueError(f"--n-tests 0 turns off the test, so leave out {flag(next(iter(idle)))}")

    estimator, sheet = _estimator(args), Sheet(args)
    series = {option: sheet.find(option) for option in ("source", "dest", "cond")}
    source, dest, cond = sheet.frames(*series.values())
    estimate = function(
        *([source, dest] if paired else [source]),
        **({"cond": cond} if cond.fields else {}),
        **sheet.options,
        estimator=estimator,
        **given(args, *_SHARED, *HISTORIES),
    )
    record = {
        "measure": estimate.measure,
        **series,
        "value": estimate.value,
        "unit": estimate.unit,
        "estimator": type(estimate.estimator).__name__,
        "n_samples": estimate.n_samples,
    }
    text, test = f"{estimate}\n", None
    if chosen := {k: v for k, v in estimate.settings.items() if getattr(args, k) == "auto"}:
        record |= chosen
        text += f"Chosen: {' '.join(f'{flag(k)} {v}' for k, v in chosen.items())}\n"
    if args.interval:
        low, high = estimate.interval(rng=args.seed or 0)
        record |= {"low": low, "high": high}
        text += f"95% interval: {low:.4g} to {high:.4g}\n"
    if tested and args.n_tests != 0:
        test = estimate.statistical_test(**given(args, "n_tests", "method"), rng=args.seed)
        count = len(test.null_distribution)
        record |= {name: getattr(test, name) for name in ("p_value", "t_score", "method", "seed")}
        record["n_tests"] = count
        drawn = "" if test.method == "auto" else f", {count} surrogates"
        text += f"p-value = {test.p_value:.3g} ({test.method}{drawn})\n"
        text += _seed_line(args, test.seed) if drawn else ""
    output.write(text if output.format == "txt" else record_text(record, output.format))
    output.draw(test)


def simulate(args: Namespace) -> None:
    output = Output(args, ["csv", "txt"])
    options = given(args, "a", "discard") | {"rng": args.seed}
    if args.system == "anticipatory":
        if idle := given(args, "link", "blink"):
            raise ValueError(f"anticipatory takes no {flag(next(iter(idle)))}")
        names, share = ["x", "y"], 1.0 if args.alpha is None else args.alpha
        states = ce.simulate.anticipatory(args.epsilon, share, args.steps, **options)
    else:
        if args.alpha is not None:
            raise ValueError("oscillators takes no --alpha")
        links = args.link or [("z", "y"), ("y", "x")]
        names = list(dict.fromkeys(name for link in links for name in link))
        adjacency = np.zeros((len(names), len(names)))
        for source, target in links:
            adjacency[names.index(source), names.index(target)] = 1
        options |= given(args, "blink")
        states = ce.simulate.oscillators(adjacency, args.epsilon, args.steps, **options)
    output.write(csv_text(names, states.tolist()))


def given(args: Namespace, *options: str) -> dict[str, Any]:
    """Return the options that were typed, so that the defaults stay those of the library."""
    return {name: value for name in options if (value := getattr(args, name, None)) is not None}


def _estimator(args: Namespace) -> Any:
    settings, kind = given(args, *ESTIMATOR_OF), args.estimator
    for option in settings:
        kind = kind or ESTIMATOR_OF[option]
        if kind != ESTIMATOR_OF[option]:
            raise ValueError(
                f"{flag(option)} is for --estimator {ESTIMATOR_OF[option]}, not {kind}"
            )
    default: Any = named(kind)
    return default and dataclasses.replace(default, **settings)


def link_of(sheet: Sheet, option: str, words: list[str]) -> tuple[Hashable, ...]:
    ends = [name for word in words[:2] for name in sheet.find(option, [word])]
    if len(ends) != 2 or len(words) > 3 or not all(word.isdecimal() for word in words[2:]):
        raise ValueError(f"{flag(option)} takes SOURCE TARGET, or SOURCE TARGET LAG, not {words}")
    return (*ends, *map(int, words[2:]))


def _seed_line(args: Namespace, seed: int) -> str:
    return f"Repeat with --seed {seed}\n" if args.seed is None else ""
