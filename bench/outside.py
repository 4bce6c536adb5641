"""`discover`, called as a user would, on other people's data; with PCMCI where links are known.

Run it as `bench/run outside.py FOLDER`. docs/accuracy.md says where the files come from.
"""

import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import causent as ce
import peers
import systems
from runs import cross_links
from timing import duration, header, row


def report(title: str, frame: pd.DataFrame, true: set[Any] | None = None, **options: Any) -> None:
    start = time.perf_counter()
    with warnings.catch_warnings(record=True) as caught:
        network = ce.discover(frame, rng=0, **options)
    seconds, found, scores = time.perf_counter() - start, cross_links(network), ["", ""]
    if true:
        data = frame[network.names].to_numpy()
        if "trials" in options:
            data = data.reshape(options["trials"].nunique(), -1, len(network.names))
        theirs = {
            (network.names[s], network.names[t])
            for s, t in peers.pcmci(data, options.get("max_lag", 1))
        }
        scores = [f"{systems.f1(links, true):.2f}" for links in (found, theirs)]
    row(
        title,
        f"{len(frame):,} x {len(network.names)}",
        duration(seconds),
        len(found),
        len(caught),
        *scores,
    )
    for warning in caught:
        print(warning.message, file=sys.stderr)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    header("Data", "Size", "Time", "Linked pairs", "Warnings", "F1", "PCMCI's F1")
    gauges = pd.read_csv(folder / "danube/discharge.csv")
    report("Danube", gauges, {("kempten", "dillingen")}, max_lag=2)
    links = np.loadtxt(folder / "finance/links.csv", int, delimiter=",")
    pairs = {(f"S{s}", f"S{t}") for s, t, _ in links if s != t}
    report("Finance", pd.read_csv(folder / "finance/returns.csv"), pairs)
    genes = pd.read_csv(folder / "dream3/Size50Ecoli1.csv")
    pairs = {(s, t) for s, t, _ in np.loadtxt(folder / "dream3/InSilicoSize50-Ecoli1.tsv", str)}
    report("DREAM3", genes, pairs, trials=genes.pop("trajectory"))
    for name in ("antivirus", "middleware"):
        report(f"Monitoring, {name}", pd.read_csv(folder / f"monitoring/{name}.csv"), max_lag=2)
    sleep = np.loadtxt(folder / "jidt/SFI-heartRate_breathVol_bloodOx-extract.txt", comments="%")
    report(
        "SFI heart and breath",
        pd.DataFrame(sleep, columns=["heart", "breath", "oxygen"]),
        max_lag=2,
    )
