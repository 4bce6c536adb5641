"""Numbers printed by other tools, and closed forms."""

import csv
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter

import causent as ce


def test_the_example_in_the_manual_of_infomeasure():
    rng = np.random.default_rng(5673267189)
    x, control = rng.normal(size=1000), rng.normal(size=1000)
    wide = rng.normal(size=(1000, 5)), rng.normal(size=(1000, 3))
    copy, *others = (
        ce.transfer_entropy(*pair, estimator=ce.KSG(normalize=False))
        for pair in [(x, np.roll(x, 1)), (x, control), wide]
    )
    assert_allclose(
        [estimate.value for estimate in (copy, *others)],
        [2.6887128625724204, -0.012224250712337386, 0.030034472560380714],
        rtol=0,
        atol=1e-10,
    )
    local = copy.local_vals()
    assert local.shape == (999,)
    assert local[:3].round(5).tolist() == [1.09563, 3.01359, 1.98262]
    assert local[-3:].round(5).tolist() == [2.7495, 2.77748, 1.71441]
    assert copy.effective_val(rng=0) == pytest.approx(2.68277, abs=0.02)


def published(folder, name):
    """Yield each row of a table of results, with the data that it names."""
    rows = list(csv.DictReader((folder / name).read_text().splitlines()))
    files = {
        file: np.loadtxt(folder / file, comments="%", encoding="utf-8")
        for file in {row["file"] for row in rows}
    }
    assert rows
    for row in rows:
        yield row, files[row["file"]]


def test_mutual_information_equals_milca(outside_data):
    for row, data in published(outside_data / "jidt", "milca_mi.csv"):
        data = np.vstack([data, data[: int(row["append_first_rows"])]])
        x, y = (data[:, [int(c) for c in row[key].split()]] for key in ("x_cols", "y_cols"))
        estimator = ce.KSG(k=int(row["k"]), ksg_id=2, noise_level=0)
        value = ce.mutual_information(x, y, estimator=estimator).value
        assert value == pytest.approx(float(row["expected_nats"]), abs=1e-6), row


def test_transfer_entropy_equals_trentool(outside_data):
    for row, data in published(outside_data / "jidt", "trentool_te.csv"):
        estimate = ce.transfer_entropy(
            data[:, int(row["source_col"])],
            data[:, int(row["target_col"])],
            src_hist_len=int(row["history"]),
            dest_hist_len=int(row["history"]),
            estimator=ce.KSG(k=int(row["k"]), theiler=int(row["theiler"]), noise_level=0),
        )
        assert estimate.value == pytest.approx(float(row["expected_nats"]), abs=1e-6), row


def normal_entropy(variance):
    return math.log(2 * math.pi * math.e * variance) / 2


@pytest.mark.parametrize(
    ("estimator", "rows", "tolerance"),
    [
        (ce.Gaussian(), 50_000, 0.012),
        *(
            (ce.KSG(ksg_id=ksg_id, minkowski_p=p), 8000, 0.04)
            for ksg_id in (1, 2)
            for p in (1, 2, math.inf)
        ),
    ],
    ids=str,
)
class TestGaussianProcesses:
    @pytest.fixture
    def noise(self, rows):
        return np.random.default_rng(0).normal(size=(5, rows))

    @pytest.fixture
    def check(self, estimator, tolerance):
        def check(expected, measure, *series, **options):
            value = measure(*series, estimator=estimator, **options).value
            assert value == pytest.approx(expected, abs=tolerance)

        return check

    def test_entropy(self, noise, check):
        a, b, c, *_ = noise
        check(normal_entropy(9), ce.entropy, 3 * a + 7)
        check(normal_entropy(1) + normal_entropy(4), ce.entropy, np.column_stack([a, a + 2 * b]))
        check(normal_entropy(4), ce.entropy, a + b + 2 * c, cond=[a, b])

    def test_entropy_rate_and_active_information(self, noise, check):
        x = lfilter([2], [1, -0.7], noise[0])
        for hist_len in (1, 2):
            check(normal_entropy(4), ce.entropy_rate, x, hist_len=hist_len)
            check(-math.log(1 - 0.7**2) / 2, ce.active_information, x, hist_len=hist_len)

    def test_mutual_information(self, noise, check):
        x, e = noise[:2].T, noise[2:4].T
        check(math.log(2) / 2, ce.mutual_information, x[:, 0], x[:, 0] + e[:, 0])
        check(math.log(1.25), ce.mutual_information, x, x + 2 * e)
        check(0, ce.mutual_information, x, e)

    def test_conditional_mutual_information(self, noise, check):
        a, b, c, d, _ = noise
        check(0, ce.mutual_information, a + c, b + c, cond=c)
        check(math.log(4 / 3) / 2, ce.mutual_information, a, b, cond=a + b + c)
        check(math.log(2) / 2, ce.mutual_information, a, a + b + c / 2, cond=[c, d])

    def test_transfer_entropy(self, noise, check):
        x, e, *_ = noise
        y = lfilter([1], [1, -0.5], np.roll(x, 1) + e)
        check(math.log(2) / 2, ce.transfer_entropy, x, y)
        check(math.log(2) / 2, ce.transfer_entropy, x, y, dest_hist_len=2)
        check(0, ce.transfer_entropy, y, x, src_hist_len=2)
