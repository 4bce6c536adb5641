"""F1 and AUROC of the default search on other people's networks: `bench/run known.py FOLDER`.

FOLDER has a folder for each set, of .npz files with `data`, `truth[source, target]`, `max_lag` and
perhaps `trials`. docs/accuracy.md says where they come from.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

import causent as ce
import peers
import systems
from timing import header, row


def score(path: Path) -> tuple[float, float, float]:
    """Return our F1 and AUROC, and PCMCI's F1, over the ordered pairs of different variables."""
    case = dict(np.load(path))
    options = {"max_lag": int(case["max_lag"]), "trials": case.get("trials")}
    network = ce.discover(case["data"], workers=1, **options)
    pairs = ~np.eye(len(network.names), dtype=bool)
    found, true, scores = network.adjacency()[pairs], case["truth"][pairs], network.scores[pairs]
    wins = mannwhitneyu(*(np.nan_to_num(scores[side]) for side in (true, ~true))).statistic
    data, links = case["data"], set(map(tuple, np.argwhere(case["truth"] & pairs).tolist()))
    if "trials" in case:
        data = data.reshape(len(np.unique(case["trials"])), -1, len(pairs))
    return (
        2 * (found & true).sum() / (found.sum() + true.sum()),
        wins / true.sum() / (~true).sum(),
        systems.f1(peers.pcmci(data, options["max_lag"]), links),
    )


if __name__ == "__main__":
    header("Set", "F1", "AUROC", "PCMCI's F1")
    with ProcessPoolExecutor() as pool:
        for folder in sorted(Path(sys.argv[1]).iterdir()):
            means = np.mean(list(pool.map(score, sorted(folder.iterdir()))), axis=0)
            row(f"`{folder.name}`", *(f"{mean:.2f}" for mean in means))
