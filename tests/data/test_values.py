"""Text that is no label, labels that are no numbers, and numbers that are no readings."""

import pickle

import numpy as np
import pytest

import causent as ce
from samples import network, pair

P = pair(200)
PRICES = np.rint(1657 + 20 * P.x)  # they repeat


@pytest.mark.parametrize(
    "form", ["${:,.2f}", "{:.0f} €", "{:.1f} m3", "{:.0f}K", "({:.1f})", "USD {:.2f}", "<{:.0f}"]
)
def test_numbers_in_text_are_refused(form):
    with pytest.raises(ValueError, match="column 'x' of data looks like numbers"):
        network(P.assign(x=PRICES.map(form.format)))


def test_text_that_never_repeats_is_refused():
    with pytest.raises(ValueError, match=r"'id' of data .* differs in nearly every row"):
        network(P.assign(id=[f"sample {i}" for i in range(200)]))


def test_different_labels_are_never_neighbours():
    values = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        label = rng.integers(30, size=600)
        effect = rng.permutation(np.linspace(-1.68, 1.68, 30))  # of variance 1
        y = effect[label] + rng.normal(size=600)
        text = np.char.add("site ", label.astype(str))
        values.append(ce.mutual_information(text, y).value)
        order = rng.permutation(600)
        assert ce.mutual_information(text[order], y[order]).value == pytest.approx(
            values[-1], abs=0.01
        )
        unscaled = ce.mutual_information(text, 1e6 * y, estimator=ce.KSG(normalize=False))
        assert unscaled.value == pytest.approx(values[-1], abs=0.01)
    assert np.mean(values) == pytest.approx(0.335, abs=0.07)  # 20 rows a label are few


@pytest.mark.parametrize("estimator", ["ksg", "gaussian"])
@pytest.mark.parametrize("name", ["x", "y"])
@pytest.mark.parametrize("fills", [[-999.99], [9999], [-32768], [9.97e36], [-99], [-9999, -9998]])
def test_fill_values_count_as_missing(fills, name, estimator):
    filled, holed, rows = P.copy(), P.copy(), [7, 50, 51, 120, 190]
    filled.loc[rows, name], holed.loc[rows, name] = np.resize(fills, 5), np.nan
    with pytest.warns(ce.CausentWarning, match=f"holds {fills[0]:g}.* in 5 rows".replace("+", ".")):
        value = ce.transfer_entropy(filled.x, filled.y, estimator=estimator).value
    assert (
        value == ce.transfer_entropy(holed.x, holed.y, estimator=estimator, nan_policy="omit").value
    )
    assert value > 0.2


@pytest.mark.parametrize("value", [-1234.5, 5000, 0])
def test_another_far_value_is_kept_but_sets_no_scale(value):
    frame = P + 1000
    frame.loc[[7, 50, 51, 120, 190], "x"] = value
    with pytest.warns(ce.CausentWarning, match=f"holds {value} in 5 rows"):
        estimate = ce.transfer_entropy(frame.x, frame.y)
    assert estimate.value == pytest.approx(ce.transfer_entropy(P.x, P.y).value, abs=0.07)


def test_a_trigger_keeps_its_link():
    pulses = np.where(np.arange(200) ** 2 % 67 < 4, 5, 0.01 * P.x)
    frame = P.assign(x=pulses, y=np.roll(pulses, 1) + P.y)
    with pytest.warns(ce.CausentWarning, match="holds 5 in"):
        assert [(link.source, link.target) for link in network(frame)[1]][:1] == [("x", "y")]


def test_fill_values_among_counts_and_in_many_rows():
    rng = np.random.default_rng(0)
    for values, share in [
        (rng.poisson(2, 1000), 0.03),
        (rng.integers(2, size=1000), 0.1),
        (1013 + 5 * rng.normal(size=1000), 0.4),
    ]:
        absent = rng.random(1000) < share
        with pytest.warns(ce.CausentWarning, match="holds -999 in"):
            assert ce.entropy(np.where(absent, -999, values)).n_samples == (~absent).sum()


READINGS = {
    "rare spikes": lambda rng: 50 * (rng.random(1000) < 0.01),
    "rain": lambda rng: np.round(rng.lognormal(0, 1.5, 1000) * (rng.random(1000) < 0.3), 1),
    "a machine that is often off": lambda rng: rng.normal(900, 5, 1000) * (rng.random(1000) < 0.8),
    "a saturating sensor": lambda rng: np.minimum(rng.lognormal(0, 1, 1000), 10),
    "a rounded heavy tail": lambda rng: np.rint(rng.standard_cauchy(1000)),
    "doses": lambda rng: rng.choice([0, 0.1, 1, 10, 100], 1000),
    "codes": lambda rng: rng.choice([1, 2, 3, 255], 1000),
    "a second regime": lambda rng: np.rint(
        rng.normal(size=1000) * 3 + 500 * (rng.random(1000) < 0.1)
    ),
}


@pytest.mark.parametrize("readings", READINGS)
def test_true_readings_are_no_fill_values(readings):
    for seed in range(20):
        values = READINGS[readings](np.random.default_rng(seed))
        assert ce.entropy(values, estimator="gaussian").n_samples == 1000


@pytest.mark.filterwarnings("ignore:.* is constant:causent.CausentWarning")
@pytest.mark.parametrize("link", [("flat", "y"), ("y", "flat")])
def test_a_required_link_of_a_constant_is_refused(link):
    with pytest.raises(ValueError, match="require holds a link of 'flat', which is constant"):
        network(P.assign(flat=1.0), require=[link])


def test_an_error_holds_its_option_also_in_another_process():
    with pytest.raises(ValueError, match='nan_policy="omit"') as caught:
        network(P.assign(x=P.x.shift()))
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.option, str(copy)) == ("nan_policy", str(caught.value))
