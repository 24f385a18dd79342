"""What one client sends in a private job: how far a patient can move it, its noise, and its end."""

import sqlite3
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch
from pydantic import ValidationError

from icufed.errors import InputError
from modeling.arms import Arm, Privacy
from modeling.federation.ensemble import Ensemble
from modeling.federation.method import Node
from modeling.jobs import Job, Recipe
from modeling.privacy import entropy
from modeling.privacy.accounting import Noise, Schedule, noise_for
from modeling.privacy.curator import Curator, clipped_sum
from modeling.privacy.gradients import patient_gradients
from modeling.privacy.ledger import LEDGER_FILE, BudgetError, Ledger
from modeling.privacy.method import CALIBRATION_STEP, CENSUS_STEP, ROUND_STEP
from modeling.privacy.questions import Questioner, leaves_of, shape_of
from modeling.privacy.ranges import public_moments, range_of
from modeling.privacy.selection import Bounds, PrivateSelection
from modeling.rows import Census, Dataset, Rows
from modeling.selection import Selection
from tests.training.sites import TASK, windows

INPUTS = ("x_heart_rate_lag0", "x_heart_rate_lag1", "x_lactate_last")
SELECTION = Selection(task=TASK, horizon_hours=6, seed=1, negatives_per_positive=10)
BOUNDS = Bounds(unit=6, positives=6, negatives=240)
NETWORKS = ["logistic", "lstm", "transformer"]


def rows_of(person_ids, seed=0):
    random, size = np.random.default_rng(seed), len(person_ids)
    x = random.normal([90, 90, 3], [20, 20, 1], (size, 3)).astype("f4")
    x[random.random(x.shape) < 0.2] = np.nan
    y = (random.random(size) < 0.3).astype("f4")
    return Rows(x, y, np.where(y, 1, 8).astype("f4"), np.array(person_ids, dtype=np.int64))


ROWS = rows_of(np.random.default_rng(0).integers(0, 40, 250))
# A patient with 500 extreme windows.
OUTLIER = replace(rows_of([17_000] * 500), x=np.full((500, 3), 1e4, "f4"))


def private_job(model, epsilon=3, **params):
    arm = Arm(model=model, training="federated", params=params, privacy={"epsilon": epsilon})
    return Job.of(Recipe.of(arm), SELECTION, INPUTS)


def node_of(rows):
    return Node(Dataset(INPUTS, rows, rows[:0]), 1, "cpu")


def untrained(job):
    return job.recipe.learner().untrained(INPUTS, public_moments(INPUTS), Census(1, 9, 0, 0), 1)


def request(job, round_number=1):
    if job.recipe.model == "xgboost":
        batch = Questioner(INPUTS, round_number).draw(32, 3)
        return Ensemble(-2.0).arrays() | {"batch": batch}
    return untrained(job).weights() | {"round": np.array([round_number])}


def noisy_sums(job, rows, monkeypatch):
    """Each sum that a round releases, with its clip."""
    released, noisy_sum = [], Curator.noisy_sum

    def recorded(self, contributions, width, clip):
        released.append((noisy_sum(self, contributions, width, clip), clip))
        return released[-1][0]

    with monkeypatch.context() as patch:
        patch.setattr(Curator, "noisy_sum", recorded)
        job.run_step(ROUND_STEP, node_of(rows), request(job), Ledger())
    return released


@pytest.fixture
def without_noise(monkeypatch):
    monkeypatch.setattr(entropy, "normal", np.zeros)


@pytest.mark.parametrize("model", [*NETWORKS, "xgboost"])
def test_one_patient_moves_a_sum_by_at_most_the_clip(model, without_noise, monkeypatch):
    params = {} if model == "xgboost" else {"sampling_rate": 1, "local_steps": 1, "rounds": 40}
    job = private_job(model, **params, **({"dropout": 0} if model in NETWORKS[1:] else {}))
    [(before, clip)] = noisy_sums(job, ROWS, monkeypatch)
    [(after, _)] = noisy_sums(job, Rows.joined([OUTLIER, ROWS]), monkeypatch)
    assert np.linalg.norm(after - before) == pytest.approx(clip, rel=1e-4)


def test_one_patient_moves_each_count_by_at_most_its_cap(without_noise):
    job = private_job("xgboost")
    before, after = (
        job.run_step(CENSUS_STEP, node_of(rows), {}, Ledger())["census"]
        for rows in (ROWS, Rows.joined([ROWS, OUTLIER]))
    )
    np.testing.assert_allclose(after - before, [6, 240, 0, 0], atol=1e-3)


@pytest.mark.parametrize("model", NETWORKS)
def test_each_patients_gradient_is_that_of_their_own_loss(model):
    network = untrained(private_job(model, **({} if model == "logistic" else {"dropout": 0})))
    rows = rows_of([5, 9, 5, 2, 9, 9, 9, 9, 5, 9])
    encoded, curator = network.encoding.encode(rows.x), Curator(rows, BOUNDS, None, None)
    found = np.concatenate(list(patient_gradients(network, encoded, curator, np.arange(3))))
    for person, gradient in zip([2, 5, 9], found, strict=True):
        own = rows.person_id == person
        y, weight = torch.tensor(rows.y[own]), torch.tensor(rows.weight[own]) / 6
        loss = torch.nn.BCEWithLogitsLoss(weight, reduction="sum")(network(encoded[own]), y)
        parts = torch.autograd.grad(loss, list(network.parameters()))
        np.testing.assert_allclose(gradient, torch.cat([p.flatten() for p in parts]), atol=1e-5)


def test_a_patient_whose_vector_is_not_finite_counts_for_nothing():
    vectors = np.array([[3, 4], [np.nan, 1], [np.inf, 0], [0.1, 0]])
    np.testing.assert_allclose(clipped_sum(vectors, 1), [0.7, 0.8])


def test_a_tiny_clip_cannot_shrink_the_noise_below_a_patients_vector():
    curator = Curator(rows_of([1]), BOUNDS, Schedule(1, 1), Noise(1, 1))
    vector = np.full((1, 1000), 1e-25, "f4")
    assert curator.noisy_sum(lambda _: [vector], 1000, 1e-30).std() > 1e-20


def test_whole_patients_are_sampled_each_on_their_own():
    curator = Curator(rows_of(np.arange(3000) % 1000), BOUNDS, Schedule(0.2, 1), Noise(0, 0))

    def count(patients):
        chosen, _, _ = curator.rows_of(patients)
        assert set(np.bincount(curator.rows.person_id[chosen])) == {0, 3}
        yield np.ones((len(patients), 1))

    sizes = np.array([curator.noisy_sum(count, 1, 1) * 0.2 for _ in range(1000)])
    # Binomial(1000, 0.2), to six standard errors. Batches of a fixed size would not vary.
    assert sizes.mean() == pytest.approx(200, abs=2.4)
    assert sizes.std() == pytest.approx(160**0.5, abs=1.7)


def test_a_client_without_patients_sends_noise_of_the_accountants_size():
    job = private_job("xgboost")
    replies = [
        job.run_step(ROUND_STEP, node_of(ROWS[:0]), request(job), Ledger()) for _ in range(20)
    ]
    expected = noise_for(Privacy(epsilon=3), Schedule(1, 40)).of_sums * 0.5 * np.sqrt(32)
    assert np.std([reply["sums"] for reply in replies]) == pytest.approx(expected, rel=0.05)


def test_the_counts_noise_covers_both_caps():
    rows = replace(rows_of(np.arange(2000)), weight=np.full(2000, 240, "f4"))
    curator = Curator(rows, BOUNDS, None, Noise(0, 3))
    counts = [curator.noisy_counts(rows.y) for _ in range(2000)]
    np.testing.assert_allclose(np.std(counts, axis=0), 3 * np.sqrt(2) * np.array([6, 240]), 0.1)


def test_the_rows_that_are_kept_do_not_depend_on_other_patients(monkeypatch):
    monkeypatch.setattr("modeling.selection.MIN_NEGATIVES", 0)
    everyone = windows(400, intercept=-5)
    is_other = (everyone["person_id"] >= 100).to_numpy()

    def is_unchanged(selection):
        with_them, _ = selection.sample(everyone)
        without, _ = selection.sample(everyone.filter(pl.Series(is_other)))
        kept = [part[is_other[with_them.windows]] for part in with_them]
        kept[0] = kept[0] - is_other.argmax()
        return all(map(np.array_equal, kept, without, strict=True))

    assert is_unchanged(PrivateSelection.of(SELECTION))
    assert not is_unchanged(SELECTION)


@pytest.mark.parametrize("model", ["logistic", "xgboost"])
def test_a_restarted_client_repeats_its_replies_and_refuses_new_ones(model, tmp_path):
    job = private_job(model, rounds=2)

    def ask(step, arrays):
        return job.run_step(step, node_of(ROWS), arrays, Ledger(tmp_path, "run"))

    asked = [(CENSUS_STEP, {}), *((ROUND_STEP, request(job, number)) for number in (1, 2))]
    asked.append((CALIBRATION_STEP, request(job)))
    first = [ask(*one) for one in asked]
    np.testing.assert_equal([ask(*one) for one in asked], first)
    np.testing.assert_equal(ask(CENSUS_STEP, {"other": np.ones(1)}), first[0])
    for step in (ROUND_STEP, CALIBRATION_STEP):
        with pytest.raises(BudgetError, match="is spent"):
            ask(step, request(job, 3))


@pytest.mark.parametrize("step", ["moments", "descend", "propose", "sum_leaves"])
def test_the_steps_of_other_methods_are_refused(step):
    with pytest.raises(BudgetError, match="outside the privacy budget"):
        private_job("xgboost").run_step(step, node_of(ROWS), {}, Ledger())


def test_an_operators_limit_holds_over_runs(tmp_path):
    def start(job, run):
        ledger = Ledger(tmp_path, run, Privacy(epsilon=7, delta=1e-4))
        return job.run_step(CENSUS_STEP, node_of(ROWS), {}, ledger)

    job = private_job("xgboost")
    for run in ("first", "second", "first"):
        start(job, run)
    with pytest.raises(BudgetError, match="spent epsilon 6 of 7"):
        start(job, "third")
    open_job = Job.of(Recipe.of(Arm(model="xgboost", training="federated")), SELECTION, INPUTS)
    with pytest.raises(BudgetError, match="has a privacy limit"):
        start(open_job, "fourth")


def test_a_damaged_or_later_ledger_is_never_taken_for_an_empty_one(tmp_path):
    sqlite3.connect(tmp_path / LEDGER_FILE).execute("pragma user_version = 2")
    with pytest.raises(InputError, match="later icufed"):
        Ledger(tmp_path).spent()
    (tmp_path / LEDGER_FILE).write_text("not a database" * 20)
    with pytest.raises(InputError, match="Cannot use the privacy ledger"):
        Ledger(tmp_path).spent()


def test_a_private_job_with_the_usual_choice_of_rows_is_refused():
    sent = private_job("xgboost").model_dump() | {"selection": SELECTION.model_dump()}
    with pytest.raises((InputError, ValidationError), match="must not depend on other patients"):
        Job.model_validate(sent)


def test_the_saved_tree_sends_each_row_to_the_leaf_that_summed_it():
    for questions in Questioner(INPUTS, 0).draw(20, 4):
        np.testing.assert_equal(shape_of(questions).route(ROWS.x.T), leaves_of(questions, ROWS.x.T))


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("x_heart_rate_lag3", (50, 130)),
        ("x_heart_rate_min_24h", (50, 130)),
        ("x_heart_rate_trend_24h", (-20, 20)),
        ("x_lactate_count_6h", (0, 6)),
        ("x_lactate_age_hours", (0, 24)),
        ("x_pao2_is_missing", (0, 1)),
        ("x_shoe_size_last", None),
    ],
)
def test_an_inputs_range_follows_from_its_name(column, expected):
    assert range_of(column) == expected
