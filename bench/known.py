"""F1 and AUROC of the default search on other people's networks: `bench/run known.py FOLDER`.

FOLDER has a folder for each set, of .npz files with `data`, `truth[source, target]`, `max_lag` and
perhaps `trials`. docs/accuracy.md says where they come from.
"""

import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

import causent as ce
import peers
import systems
from auto_lags import costs
from timing import header, row

SAME_TIME = {"same_time", "netsim"}


def score(path: Path) -> list[float]:
    """Return our F1 and AUROC, and PCMCI's F1, over the ordered pairs of different variables; and
    then `costs`."""
    case, same_time = dict(np.load(path)), path.parent.name in SAME_TIME
    max_lag, options = int(case["max_lag"]), {"trials": case.get("trials"), "same_time": same_time}
    with warnings.catch_warnings(action="ignore", category=ce.CausentWarning):
        network = ce.discover(case["data"], max_lag=max_lag, workers=1, **options)
    pairs = ~np.eye(len(network.names), dtype=bool)
    found, true, scores = network.adjacency()[pairs], case["truth"][pairs], network.scores[pairs]
    wins = mannwhitneyu(*(np.nan_to_num(scores[side]) for side in (true, ~true))).statistic
    data, links = case["data"], set(map(tuple, np.argwhere(case["truth"] & pairs).tolist()))
    if "trials" in case:
        data = data.reshape(len(np.unique(case["trials"])), -1, len(pairs))
    return [
        2 * (found & true).sum() / (found.sum() + true.sum()),
        wins / true.sum() / (~true).sum(),
        systems.f1(peers.pcmci(data, max_lag, same_time), links),
        *costs(case["data"], links, max_lag, **options),
    ]


if __name__ == "__main__":
    header("Set", "F1", "AUROC", "PCMCI's F1", "F1, auto", "F1 at 20", "Time, auto")
    with ProcessPoolExecutor() as pool:
        for folder in sorted(Path(sys.argv[1]).iterdir()):
            means = np.mean(list(pool.map(score, sorted(folder.iterdir()))), axis=0)
            cells = [f"{mean:.2f}" for mean in means[[0, 1, 2, 4, 5]]]
            row(f"`{folder.name}`", *cells, f"{means[7] / means[6]:.1f}x")
