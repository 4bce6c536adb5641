"""Networks in other people's data."""

import numpy as np
import pandas as pd

import causent as ce
import systems
from runs import cross_links


def test_danube_flows_from_kempten_to_dillingen(outside_data):
    gauges = pd.read_csv(outside_data / "danube" / "discharge.csv")
    network = ce.discover(gauges, max_lag=2)
    between = [link for link in network.links if link.source != link.target]
    strong = {(link.source, link.target) for link in between if link.value > 0.05}
    assert strong == {("kempten", "dillingen")}
    assert len(cross_links(network)) <= 2


def test_assaad_structures(outside_data):
    scores = []
    for folder in (outside_data / "assaad").iterdir():
        edges = pd.read_csv(folder / "edges.csv").query("cause != effect")
        true = set(zip(edges.cause, edges.effect, strict=True))
        for path in sorted(folder.glob("data_*.csv")):
            network = ce.discover(pd.read_csv(path), time="time_index", max_lag=2, rng=0)
            assert "time_index" not in network.names
            scores.append(systems.f1(cross_links(network), true))
    assert len(scores) == 20
    assert np.mean(scores) >= 0.93
