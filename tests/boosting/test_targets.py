"""The Challenge's label, and the graded targets."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

from modeling.arms import TrainingPlan
from modeling.reading import Reader
from modeling.selection import Selection
from tests.training.sites import TASK, job_and_clients, run, windows, write_site

START = datetime(2100, 1, 1)
ONSET_HOUR = 30


def stays(split="train"):
    """Forty hours of a patient who turns septic, then of one who does not."""
    person, hour = np.divmod(np.arange(80), 40)
    is_septic = person == 0
    return pl.DataFrame(
        {
            "person_id": person,
            "stay_id": person,
            "predicted_at": [START + timedelta(hours=int(one)) for one in hour],
            "onset_at": [START + timedelta(hours=ONSET_HOUR) if s else None for s in is_septic],
            "split": split,
            "is_eligible": ~is_septic | (hour < ONSET_HOUR),
            "label_6h": (is_septic & (hour >= ONSET_HOUR - 6) & (hour < ONSET_HOUR)).astype(int),
        }
    )


def weights_by_hour(examples):
    """Of each window as a negative, and as a positive."""
    weights = np.zeros((2, 80))
    weights[examples.labels.astype(int), examples.windows] = examples.weights
    return weights


def selection(**settings):
    return Selection(task=TASK, horizon_hours=6, seed=1, **settings)


def test_the_graded_target_spreads_six_positive_hours_from_17_before_onset_to_3_after():
    negative, positive = weights_by_hour(selection(target="graded").sample(stays())[0])
    assert np.flatnonzero(positive).tolist() == list(range(13, 34))
    assert positive.sum() == pytest.approx(6)
    assert positive[[18, 24, 33]] == pytest.approx(np.array([0.5, 1, 1]) * 6 / 15.5)
    assert negative + positive == pytest.approx([1] * 34 + [0] * 6 + [1] * 40)


def test_the_challenges_label_covers_every_hour_and_stays_on_after_onset():
    negative, positive = weights_by_hour(selection(labelling="challenge").sample(stays())[0])
    assert positive.tolist() == [0] * 30 + [1] * 10 + [0] * 40
    assert (negative + positive == 1).all()


def test_the_challenges_graded_target_is_half_of_what_an_alarm_earns():
    train, _ = selection(labelling="challenge", target="graded").sample(stays())
    assert weights_by_hour(train)[1][[24, 27, 30, 39]] == pytest.approx([0, 0.25, 0.5, 1])


@pytest.mark.parametrize("labelling", ["onset_ahead", "challenge"])
def test_validation_keeps_the_label_and_test_rows_are_never_used(labelling):
    graded, plain = selection(labelling=labelling, target="graded"), selection(labelling=labelling)
    rows = stays("validation")
    assert all(map(np.array_equal, graded.sample(rows)[1], plain.sample(rows)[1], strict=True))
    assert not len(graded.sample(rows)[0].windows)
    assert not any(len(part.windows) for part in graded.sample(stays("test")))


def test_a_window_that_is_two_examples_gives_its_inputs_to_both(tmp_path, monkeypatch):
    monkeypatch.setattr("modeling.reading.BATCH_CELLS", 100)
    rows = windows(20)
    _, [client] = job_and_clients({"a": write_site(tmp_path, rows)}, "xgboost", "pooled")
    graded = selection(target="graded")
    positions = graded.sample(rows)[0].windows
    assert len(set(positions)) < len(positions)
    expected = rows[positions].select("^x_.*$").to_numpy()
    np.testing.assert_array_equal(Reader().dataset(client, graded).train.x, expected)


def test_boosting_reads_a_sites_columns_without_copying_them(tmp_path):
    job, [client] = job_and_clients({"a": write_site(tmp_path, windows(20))}, "xgboost", "pooled")
    rows = Reader().dataset(client, job.selection).train
    assert np.shares_memory(rows.columns, rows.x)


def test_a_study_under_the_challenges_rules_scores_every_hour_by_its_label(tmp_path):
    arms = {"shared": {"model": "xgboost", "training": "federated", "params": {"rounds": 1}}}
    sites = {"a": write_site(tmp_path / "a", windows(200))}
    _, predictions = run(sites, arms, label="challenge")
    assert predictions["is_eligible"].all()
    assert (predictions["label"] == (predictions["predicted_at"] >= predictions["onset_at"])).all()


@pytest.mark.parametrize(
    ("settings", "arm", "message"),
    [
        ({"task": "weaning", "target": "graded"}, {}, "Weaning has no onset"),
        ({"label": "challenge", "horizon_hours": 12}, {}, "has one horizon"),
        ({"target": "graded"}, {"privacy": {"epsilon": 1}}, "is private"),
    ],
)
def test_a_target_that_does_not_fit_the_study_is_refused(settings, arm, message):
    arms = {"a": {"model": "xgboost", "training": "federated", **arm}}
    with pytest.raises(ValueError, match=message):
        TrainingPlan(**{"task": TASK, "arms": arms} | settings)
