import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.evaluation.alerts import alert_threshold, persistent, snoozed
from modeling.evaluation.histogram import Histogram
from modeling.evaluation.utility import alarm_gain, best_threshold

RATE = st.integers(1, 50).map(lambda percent: percent / 100)


def threshold(scores, rate, is_rounded=False):
    scores = np.array(scores, dtype=float)
    return alert_threshold(Histogram.of(scores, 0 * scores, is_rounded=is_rounded), rate)


@given(st.lists(st.integers(0, 10_000), min_size=1, unique=True), RATE)
def test_without_ties_the_threshold_is_the_papers_quantile(scores, rate):
    assert threshold(scores, rate) == pytest.approx(np.quantile(scores, 1 - rate), abs=1e-9)


@given(st.lists(st.integers(0, 4).map(lambda n: n / 7), min_size=1), RATE, st.booleans())
def test_ties_never_overrun_the_alert_rate(scores, rate, is_rounded):
    alerts = (np.array(scores) >= threshold(scores, rate, is_rounded)).sum()
    assert alerts <= rate * len(scores) + 1


def test_a_qsofa_of_2_in_a_tenth_of_windows_moves_a_5_percent_threshold_to_3():
    assert threshold([0] * 60 + [1] * 28 + [2] * 10 + [3] * 2, 0.05) == 3


def test_persistence_does_not_run_on_from_one_stay_into_the_next():
    is_alert = np.array([1, 1, 0, 1, 1, 1, 1], dtype=bool)
    stay = np.array([0, 0, 0, 0, 1, 1, 1])
    assert np.flatnonzero(persistent(is_alert, stay, 2)).tolist() == [1, 5, 6]
    assert np.flatnonzero(persistent(is_alert, stay, 3)).tolist() == [6]


def test_a_snooze_runs_from_the_last_alert_that_was_heard():
    stay, hours = np.array([0] * 10 + [1]), np.append(np.arange(10.0), 9)
    heard = snoozed(np.ones(11, dtype=bool), stay, hours, 4)
    assert np.flatnonzero(heard).tolist() == [0, 4, 8, 10]


@pytest.mark.parametrize(
    ("hours_after_true_onset", "gain"),
    [
        (np.nan, -0.05),
        (-20, -0.05),
        (-12, 0),
        (-9, 0.5),
        (-6, 1),
        (0, 1 / 3 + 4 / 3),
        (3, 2),
        (4, 0),
    ],
)
def test_an_alarm_earns_what_the_challenge_pays(hours_after_true_onset, gain):
    hours_to_shifted_onset = np.array([-hours_after_true_onset - 6.0])
    assert alarm_gain(hours_to_shifted_onset) == pytest.approx([gain])


def test_the_utility_threshold_stops_where_alarms_cost_more_than_they_earn():
    scores = np.array([0.1, 0.2, 0.3, 0.4])
    assert best_threshold(Histogram.of(scores, np.array([-0.05, 1, -0.05, 1]))) == 0.2
    assert best_threshold(Histogram.of(scores, np.full(4, -0.05))) > 0.4
