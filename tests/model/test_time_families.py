"""Each family of time terms by itself, and the contest among them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter

from causent import _core
from causent._data.timeline import Timeline
from causent._model.description import Description
from causent._model.projection import beside
from causent._model.sampling import Sampling
from causent._model.seasons import of_drifting_rhythms, strongest_lines
from causent._model.time_families import means, of_trials
from causent._model.time_terms import find_time_terms

TIME = np.arange(600)


def standard(values):
    return (values - values.mean()) / values.std()


def unbroken(rows):
    return Sampling(np.ones(rows, bool), Timeline(rows, np.zeros(1, int)))


def contest_of(values):
    return Description(unbroken(len(values))).contest(standard(values))


def least_squares(basis, values):
    design = np.c_[np.ones(len(values)), np.transpose(basis)]
    return design @ np.linalg.lstsq(design, values)[0]


def test_a_fit_leads_only_if_it_saves_more_than_all_before_it():
    wave = np.cos(TIME / 3)
    values = wave + np.random.default_rng(0).normal(size=600)
    contest, fit = contest_of(values), wave / values.std()
    assert not contest.offer(fit, 1, 1000)
    assert contest.fit is None
    assert contest.offer(fit, 1, 10)
    saving = contest.saving
    assert not contest.offer(fit, 1, 10)
    assert contest.offer(fit, 1, 7)
    assert contest.saving == pytest.approx(saving + 3)


@pytest.mark.parametrize("freedom", [2, 5, 100])
@pytest.mark.parametrize("memory", [0, 0.9, 0.999])
def test_the_quick_bounds_never_turn_away_a_fit_that_saves_enough(freedom, memory):
    """The first offer passes them by its cheap name. The second must beat that, by a hair."""
    rng, wave = np.random.default_rng(0), np.cos(TIME / 2)
    for size in np.geomspace(0.1, 3, 12):
        values = size * wave + lfilter([1], [1, -memory], rng.standard_t(freedom, 600))
        fit, contest = size * wave / values.std(), contest_of(values)
        assert contest.offer(fit, 2, -999.99)
        assert contest.offer(fit, 2, -1000)


def test_steps_are_placed_exactly_also_around_a_short_stretch():
    values = np.repeat([0, 5, 2, 6], [200, 10, 290, 100]) + np.random.default_rng(0).random(600)
    starts = (contest := contest_of(values)).offer_steps(TIME)
    assert (np.flatnonzero(np.diff(contest.fit)) + 1).tolist() == [200, 210, 500]
    assert {200, 210, 500} < set(starts)


@pytest.mark.parametrize("seed", range(6))
def test_a_faint_step_in_a_long_record_is_where_least_squares_has_it(seed):
    rng, time = np.random.default_rng(seed), np.arange(20_000)
    values = standard(rng.normal(size=20_000) + 0.15 * (time > rng.integers(3000, 17_000)))
    contest = contest_of(values)
    assert contest.offer_steps(time)
    gains = np.cumsum(values)[:-1] ** 2 / (time[1:] * time[:0:-1])
    assert np.flatnonzero(np.diff(contest.fit)).tolist() == [gains.argmax()]


def test_a_trend_is_least_squares_on_its_curves():
    values = standard(np.cos(TIME / 40) + np.random.default_rng(0).normal(size=600))
    curves = (contest := contest_of(values)).offer_trends(_core.Trends(_core.Ticks(TIME)))
    share = TIME / 599
    expected = [2 * share - 1, (2 * share - 1) ** 2, *np.cos(np.outer(range(1, 40), np.pi * share))]
    assert_allclose(curves, expected[: len(curves)], atol=1e-6)
    fits = [least_squares(curves[:count], values) for count in range(1, len(curves))]
    assert min(np.abs(fit - contest.fit).max() for fit in fits) < 1e-3


def test_waves_and_profiles_follow_the_times_across_gaps_and_trials():
    rng = np.random.default_rng(0)
    times, noise = np.cumsum(rng.geometric(0.3, 600) ** 2) % 5000, rng.normal(size=600)
    ticks, times = _core.Ticks(times), times - times.min()
    turns = np.exp(2j * np.pi * 0.0371 * np.arange(1, 5)[:, None] * times)
    values = standard(turns[:2].real.sum(axis=0) + noise)
    waves = np.array((contest := contest_of(values)).offer_harmonics(ticks, 0.0371))
    assert_allclose(waves[::2] + 1j * waves[1::2], turns, atol=1e-5)
    assert_allclose(contest.fit, least_squares(waves[:4], values), atol=1e-5)
    values = standard(3 * rng.normal(size=24)[times % 24] + noise)
    contest = contest_of(values)
    assert contest.offer_profiles(ticks, 1 / 24) == 24
    assert_allclose(contest.fit, means(values, times % 24), atol=1e-5)


@pytest.mark.parametrize("padding", [1, 8])
@pytest.mark.parametrize("cycles", [7.0, 40.13, 40.25, 40.5, 211.6, 297.7])
def test_a_line_is_found_to_a_hundredth_of_a_cycle(cycles, padding):
    series = np.cos(2 * np.pi * cycles * TIME / 600 + 0.8).astype("f4")
    ((line, height),) = strongest_lines(series[None], 2, padding)
    assert _core.sharpened(series, line) * 600 == pytest.approx(
        cycles, abs=0.01 + (cycles > 290) / 10
    )
    assert 0.75 * 300 < height < 1.1 * 300


@pytest.mark.parametrize("rows", [225, 360, 365])
def test_the_quickest_line_is_found_at_any_length(rows):
    ((line, _),) = strongest_lines(np.cos(np.pi * np.arange(rows), dtype="f4")[None], 2)
    assert line == pytest.approx(0.5, abs=0.05 / rows)


def test_a_line_moves_to_its_harmonics_only_where_they_tell_more_than_chance():
    ticks, noises = _core.Ticks(TIME), np.random.default_rng(0).normal(size=(20, 600))
    peaks = 16 * np.exp(12 * np.cos(2 * np.pi * TIME / 187.3) - 12)
    assert 1 / contest_of(peaks + noises[0]).with_its_harmonics(ticks, 1 / 195) == pytest.approx(
        187.3, abs=0.3
    )
    found = [contest_of(np.cos(TIME) + e).with_its_harmonics(ticks, 0.5 / np.pi) for e in noises]
    assert found.count(0.5 / np.pi) >= 18


def test_two_seasons_are_not_taken_for_one_long_period():
    time = np.arange(5000)
    for noise in lfilter([1], [1, -0.9], np.random.default_rng(0).normal(size=(8, 5000))):
        values = standard(np.sin(0.9 * time) + np.sin(0.26 * time) + noise / 2)
        terms = find_time_terms(values, unbroken(5000), np.empty((0, 5000)))
        assert terms.projection(time).rank < 20


@pytest.mark.parametrize(("period", "height"), [(41, 3), (337, 6)])
def test_a_pulse_on_a_schedule_is_put_down_to_time(period, height):
    """The first has lines, but mostly at high harmonics. The second has none."""
    time, sampling = np.arange(3000), unbroken(3000)
    pulse = time % period == 7
    for noise in np.random.default_rng(0).normal(size=(5, 3000)):
        terms = find_time_terms(standard(noise + height * pulse), sampling, np.empty((0, 3000)))
        assert terms.projection(time).left([pulse]).var() < 1e-6 * pulse.var()
        assert not contest_of(noise).pulse_period(sampling.ticks)


@pytest.mark.parametrize("rows", [1000, 30_000])
@pytest.mark.parametrize("period", [9, 31])
def test_a_drifting_rhythm_is_followed(rows, period):
    time = np.arange(rows)
    wave = np.cos(2 * np.pi * time / period + 9 * np.sin(3 * time / rows))
    contest = contest_of(wave + np.random.default_rng(0).normal(size=rows) / 2)
    (family,) = of_drifting_rhythms(contest, _core.Ticks(time))
    assert np.corrcoef(contest.fit, wave)[0, 1] > 0.99
    assert beside(rows, family.terms).left([wave]).var() < 1e-3


def test_a_long_trial_is_not_its_own_response():
    trial, values = np.maximum(TIME - 570, 0) // 5, np.random.default_rng(0).normal(size=600)
    elapsed, contest = TIME - np.searchsorted(trial, trial), contest_of(values)
    assert list(of_trials(contest, values, trial, elapsed, due=True))
    assert contest.fit.var() < 0.1
