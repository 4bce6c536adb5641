"""What is taken for time, and what its gaps cost."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

import causent as ce
from samples import network, pair

P = pair()
KEPT = np.delete(np.arange(300), [40, 41, 170, 233])
HOLED = P.iloc[KEPT].reset_index(drop=True)
EXPECTED = network(P.iloc[KEPT].reindex(P.index), nan_policy="omit", max_lag=3)

DAYS = pd.date_range("1968-09-20", periods=300)
MONTHS = pd.date_range("1995", periods=300, freq="MS")
QUARTERS = pd.period_range("1940Q2", periods=300, freq="Q")
WEEKS = pd.date_range("2014-11-03", periods=300, freq="7D")
HOURS = pd.date_range("2021-10-25", periods=300, freq="h", tz="Europe/Berlin")
WRITTEN = {
    "quarters": QUARTERS.astype(str),
    "quarter first": QUARTERS.strftime("Q%q %Y"),
    "weeks": WEEKS.strftime("%G-W%V"),
    "months with M": MONTHS.strftime("%YM%m"),
    "zoned": HOURS.astype(str),
    "zone's name": HOURS.tz_convert("UTC").strftime("%Y-%m-%d %H:%M:%S UTC"),
    "am and pm": HOURS.tz_convert("UTC").strftime("%m/%d/%Y %I:%M %p"),
    "midnight left out": HOURS.tz_convert("UTC")
    .strftime("%d.%m.%Y %H:%M")
    .str.removesuffix(" 00:00"),
    "time of day": pd.date_range("2020", periods=300, freq="min").strftime("%H:%M"),
    **{form: MONTHS.strftime(form) for form in ["%Y-%m", "%b-%y", "%B %Y", "%m/%Y"]},
    **{
        form: DAYS.strftime(form)
        for form in [
            "%d-%b-%Y",
            "%d-%b-%y",
            "%d/%m/%Y",
            "%m/%d/%y",
            "%a, %d %b %Y",
            "%B %d, %Y",
            "%y-%m-%d",
        ]
    },
    "hours": HOURS.tz_convert("UTC").strftime("%Y-%m-%dT%H"),
    "nanoseconds": pd.date_range("2020", periods=300, freq="500ns").astype(str),
    "over midnight": pd.date_range("2020-01-01 22:00", periods=300, freq="min").strftime("%H:%M"),
    "periods": QUARTERS,
    "dates": DAYS.date,
    "clock times": pd.date_range("2020", periods=300, freq="s").time,
}


def test_the_expected_network_has_the_link():
    assert [(k.source, k.target, k.lag) for k in EXPECTED[1]] == [("x", "y", 1)]


@pytest.mark.parametrize("form", WRITTEN)
def test_dates_in_any_form_are_the_time_axis(form):
    frame = HOLED.assign(when=WRITTEN[form][KEPT])
    assert network(frame, max_lag=3) == EXPECTED
    assert network(frame.set_index("when"), max_lag=3) == EXPECTED
    assert network(frame[::-1], time="when", max_lag=3) == EXPECTED
    with pytest.raises(ValueError, match=r"'when'.*Sort.*time="):
        network(frame[::-1].reset_index(drop=True))


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (MONTHS.strftime("%d/%m/%Y"), "'01/02/1995' in row 1 .* may be 1995-02-01 or 1995-01-02"),
        (DAYS.strftime("%F").where(DAYS[7] != DAYS, "1968-02-30"), "'1968-02-30' in row 7"),
        (QUARTERS.astype(str).where(QUARTERS[7] != QUARTERS, "total"), "'total' in row 7"),
        ([f"FY{1700 + i} half" for i in range(300)], "'when' of data .* differs in nearly every"),
    ],
)
def test_dates_that_cannot_be_read_are_refused(texts, message):
    with pytest.raises(ValueError, match=message):
        network(P.assign(when=texts))


PARTS = {
    "quarter": {"year": QUARTERS.year.astype(float), "quarter": QUARTERS.quarter},
    "month": {"Year": MONTHS.year, "Month": MONTHS.strftime("%b")},
    "day": {"year": DAYS.year, "month": DAYS.month, "day": DAYS.day},
    "day of year": {"YEAR": DAYS.year, "DOY": DAYS.day_of_year},
    "week": dict(WEEKS.isocalendar().reset_index()[["year", "week"]].astype(int)),
    "hour": {"date": HOURS.tz_convert("UTC").date, "hour": HOURS.tz_convert("UTC").hour},
    "no year": {"day": np.arange(300) // 24 + 1, "hour": np.arange(300) % 24},
    "float": {"MESS_DATUM": DAYS.strftime("%Y%m%d").astype(float)},
    "count": {"week": np.arange(300)},
    "number": {"date": DAYS.strftime("%Y%m%d").astype(int)},
}


@pytest.mark.parametrize("parts", PARTS)
def test_the_parts_of_a_date_are_one_time_axis(parts):
    frame = P.assign(**PARTS[parts]).iloc[KEPT].reset_index(drop=True)
    with pytest.warns(ce.CausentWarning, match=f"'{list(PARTS[parts])[-1]}'.* taken for time"):
        assert network(frame, max_lag=3) == EXPECTED
    assert network(frame, time=list(PARTS[parts]), max_lag=3) == EXPECTED
    assert network(frame.set_index(list(PARTS[parts])), max_lag=3) == EXPECTED
    if parts == "no year":
        return
    foreign = {name: f"part {i}" for i, name in enumerate(PARTS[parts])}
    assert network(frame.rename(columns=foreign), time=[*foreign.values()], max_lag=3) == EXPECTED


def test_a_date_takes_only_the_parts_that_it_needs():
    frame = P.assign(year=MONTHS.year, month=MONTHS.month, dd=np.arange(300) ** 2 % 359 + 1)
    with pytest.warns(ce.CausentWarning, match="'year' of data and column 'month' of data are"):
        assert network(frame)[0] == ["x", "y", "dd"]
    with pytest.warns(ce.CausentWarning, match="'month' of data is taken"):
        assert network(frame.set_index("year"))[0] == ["x", "y", "dd"]


def test_dates_that_few_rows_have_are_no_time():
    assert network(P.assign(day=DAYS, serviced=DAYS.where(P.x > 1))) == network(P)


def test_text_in_an_index_that_looks_like_time_is_read_or_refused():
    assert network(HOLED.set_axis(DAYS[KEPT].strftime("%Y%m%d")), max_lag=3) == EXPECTED
    assert network(P.set_axis([f"sample {i}" for i in range(300)])) == network(P)
    with pytest.raises(ValueError, match="of the index of data is not a date"):
        network(P.set_axis(DAYS.strftime("%Y_%j")))


def test_a_column_that_counts_down_is_refused():
    with pytest.raises(ValueError, match=r"'n' of data counts down.*time="):
        network(P.assign(n=range(300, 0, -1)))


def test_parts_of_a_date_under_unknown_names_are_refused():
    with pytest.raises(ValueError, match=r"'Jahr'.*'Monat'.*time="):
        network(P.assign(Jahr=MONTHS.year, Monat=MONTHS.month))


def test_a_guess_from_a_name_is_announced_and_time_overrules_it():
    frame = P.assign(index=100 + np.exp(P.y).cumsum()).set_axis(DAYS)
    with pytest.warns(ce.CausentWarning, match=r"'index' of data is taken for time.*time="):
        assert network(frame)[0] == ["x", "y"]
    for time in (DAYS, range(300)):
        assert network(frame, time=time)[0] == ["x", "y", "index"]


@pytest.mark.parametrize("lag", [1, 3, 48])
def test_absent_dates_are_missing_rows(lag):
    frame = pair(864).set_axis(pd.date_range("1950", periods=864, freq="MS"))
    absent = np.random.default_rng(0).random(864) < 0.045
    absent[500:540], absent[0], absent[-1] = True, False, False
    holed = frame.mask(np.c_[absent, absent])
    found = ce.discover(frame[~absent], max_lag=lag, estimator="gaussian", rng=0)
    assert (found.names, found.links) == network(holed, max_lag=lag, nan_policy="omit")
    assert found.links[0].n_samples > 690
    options = {"prop_time": lag - 1, "estimator": "ordinal"}
    assert (
        ce.transfer_entropy(frame.x[~absent], frame.y[~absent], **options).value
        == ce.transfer_entropy(holed.x, holed.y, nan_policy="omit", **options).value
    )


@pytest.mark.parametrize("step", ["6h", "12h", "16h", "24h", "36h"])
def test_gaps_cost_the_same_rows_at_any_step(step):
    frame = pair(1000).set_axis(pd.date_range("2020", periods=1000, freq=step))
    frame = frame.drop(frame.index[3:980:7])
    assert ce.transfer_entropy(frame.x, frame.y).n_samples == 719


def test_lost_rows_are_printed_and_most_of_them_warn(tmp_path):
    assert "Rows used" not in str(ce.discover(P, rng=0))
    found = ce.discover(P.drop(range(5, 300, 10)), rng=0)
    assert str(found).endswith("Rows used: 239 of 270, for the target with the fewest.")
    found.save(tmp_path / "network.json")
    assert str(ce.Network.load(tmp_path / "network.json")) == str(found)
    sparse = P[np.random.default_rng(0).random(300) < 0.35]
    for call in (ce.discover, ce.pairwise, lambda d: ce.transfer_entropy(d.x, d.y)):
        with pytest.warns(ce.CausentWarning, match=rf"only \d\d of {len(sparse)} rows are usable"):
            call(sparse)


def test_a_dict_of_series_keeps_their_dates():
    x, y = (HOLED[name].set_axis(DAYS[KEPT]) for name in "xy")
    assert network({"x": x, "y": y}, max_lag=3) == EXPECTED
    with pytest.raises(ValueError, match=r"data\['x'\] and data\['y'\] have different indexes"):
        network({"x": x, "y": y.shift(4, "D")})


def test_the_same_instants_in_two_zones_are_the_same_times():
    x, y = P.x.set_axis(HOURS), P.y.set_axis(HOURS.tz_convert("Asia/Tokyo").as_unit("s"))
    assert ce.transfer_entropy(x, y).value == ce.transfer_entropy(P.x, P.y).value


def test_text_dates_in_iso_form_need_no_pandas(monkeypatch):
    frame = pl.DataFrame({"when": list(WRITTEN["zoned"][KEPT]), **HOLED.to_dict("list")})
    monkeypatch.setattr("causent._data.dates.optional", None)
    assert network(frame, max_lag=3) == EXPECTED


def test_a_time_of_day_that_does_not_run_on_is_a_variable():
    minutes = np.rint(600 + 60 * P.x).astype(int)
    wake = [datetime.time(*divmod(m, 60)).strftime("%H:%M") for m in minutes]
    assert network(P.assign(x=wake).set_axis(DAYS))[1][0].value == pytest.approx(
        network(P.assign(x=minutes))[1][0].value
    )


@pytest.mark.parametrize(
    ("time", "message"),
    [
        ("day", "time names 'day', which is no column"),
        (range(299), "time has 299 values for 300 rows"),
        (["x", "y"], "time lists the parts of a date"),
        (np.arange(300) // 2, "do not ascend"),
        (np.tile(np.arange(150), 2), "trials="),
        (["a", "b"] * 150, "'a' in row 0 of time is not a date"),
        ([None, *range(299)], "lacks the time of row 0"),
    ],
)
def test_a_bad_time_is_refused(time, message):
    with pytest.raises(ValueError, match=message):
        network(P, time=time)
