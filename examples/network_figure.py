"""Find the links of a simulated catchment, and draw them: the README's picture.

python examples/network_figure.py docs/figures/network.png
"""

import sys

import numpy as np

import causent as ce

NAMES = ["heat", "snowmelt", "river", "lake", "soil", "rain"]

series = np.random.default_rng(0).normal(size=(len(NAMES), 2000))
heat, snowmelt, river, lake, soil, rain = series
for t in range(3, series.shape[1]):
    heat[t] += 0.6 * heat[t - 1]
    snowmelt[t] += 1.5 * max(heat[t - 1], 0)
    soil[t] += 0.5 * soil[t - 1] + 0.7 * rain[t - 1]
    river[t] += 0.6 * rain[t - 1] ** 2 + 0.5 * snowmelt[t - 2] + 0.5 * soil[t - 3]
    lake[t] += 0.4 * lake[t - 1] + 0.8 * river[t - 2]

network = ce.discover(dict(zip(NAMES, series, strict=True)), max_lag=3, alpha=0.001)
print(network)
network.plot().figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "network.png", dpi=180)
