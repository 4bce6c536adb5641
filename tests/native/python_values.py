"""The values that test_python_values.cpp expects. Run as a script, it rewrites their file."""

from pathlib import Path

import numpy as np

import causent as ce
from causent import _core

FILE = Path(__file__).with_suffix(".txt")


def values():
    chain = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
    states = ce.simulate.oscillators(chain, 0.3, 200, x0=[0.1, 0.2, 0.3])
    x, y, z = states.T
    coarse = np.floor(4 * states).T
    second = ce.KSG(k=6, ksg_id=2, minkowski_p=2, theiler=3)
    estimates = {
        "entropy": ce.entropy(x),
        "mutual_information": ce.mutual_information(x, y),
        "transfer_entropy": ce.transfer_entropy(z, x),
        "causation_entropy": ce.causation_entropy(z, x, cond=[x, y], estimator=second),
        "tied_information": ce.mutual_information(coarse[0], coarse[1], estimator="ksg"),
        "symbol_transfer_entropy": ce.transfer_entropy(coarse[1], coarse[0]),
    }

    z = _core.standardize(states, True)[0][:, 2]
    one = _core.Workers(1)
    rows = _core.shuffle_among_neighbours(_core.KdTree(z).nearest(z, 5, one)[1], 3, 7, one)
    return {
        "last_state": states[-1],
        **{name: [e.value, *e.local_vals()[:3]] for name, e in estimates.items()},
        "surrogate": rows[2, :12],
    }


if __name__ == "__main__":
    lines = (" ".join([name, *(repr(float(v)) for v in row)]) for name, row in values().items())
    FILE.write_text("\n".join(lines) + "\n")
