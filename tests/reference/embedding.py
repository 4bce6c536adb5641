"""Delay embedding, one row at a time."""

import numpy as np


def now(series):
    return [(series, 0)]


def past(series, hist_len=1, prop_time=0, step_size=1):
    return [(series, 1 + prop_time + i * step_size) for i in range(hist_len)]


def runs(labels):
    """Number the runs of equal labels."""
    numbers = [0]
    for t in range(1, len(labels)):
        numbers.append(numbers[-1] + (labels[t] != labels[t - 1]))
    return np.array(numbers)


def embed(*parts, trials=None):
    """Return the usable times, and a table for each part, which is a list of (series, lag)."""
    terms = [term for part in parts for term in part]
    length = len(terms[0][0])
    trial = np.zeros(length) if trials is None else runs(trials)

    def exists(series, t, lag):
        inside = 0 <= t - lag < length and trial[t - lag] == trial[t]
        return inside and not np.isnan(series[t - lag]).any()

    times = np.array([t for t in range(length) if all(exists(s, t, lag) for s, lag in terms)], int)
    nothing = np.empty((len(times), 0))
    return times, [
        np.column_stack([nothing, *(series[times - lag] for series, lag in part)]) for part in parts
    ]
