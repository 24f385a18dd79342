"""Private arms and stress tests, from the study file to the report, on sites of known risk."""

import numpy as np
import polars as pl
import pytest
from pydantic import ValidationError
from sklearn.metrics import roc_auc_score

from icufed.errors import InputError
from modeling.arms import Arm, TrainingPlan
from modeling.evaluation.across_sites import evaluate
from modeling.evaluation.at_site import SiteEvaluator
from modeling.evaluation.plan import EvaluationPlan
from modeling.privacy import entropy
from modeling.privacy.entropy import normal, uniform
from modeling.privacy.membership import auc
from modeling.report import privacy, stress
from modeling.report.facts import StudyFacts
from modeling.report.subject import Subject
from modeling.saved import Manifest, load_predictor
from modeling.summary import TrainingSummary
from tests.training.sites import TASK, run, scores, two_sites, windows, write_site

FEDERATED = {"model": "logistic", "training": "federated"}
PRIVATE = {"training": "federated", "privacy": {"epsilon": 3}}
BAD = FEDERATED | {"clients": "care_unit", "stress": {"update_scale": -20}}
FEW_ROUNDS = {"rounds": 3, "learning_rate": 0.02}
DEFENCES = {
    "clip": {"update_clip": 0.2},
    **{name: {"aggregator": name} for name in ("median", "trimmed_mean", "krum")},
}
OVERFITTED = {"max_depth": 12, "learning_rate": 1, "reg_lambda": 0, "min_child_weight": 0}
ARMS = {
    "trees": PRIVATE | {"model": "xgboost"},
    "linear": PRIVATE | {"model": "logistic", "params": {"rounds": 4, "learning_rate": 0.05}},
    "honest": FEDERATED | {"params": FEW_ROUNDS, "stress": {"membership": True}},
    "overfitted": {
        "model": "xgboost",
        "training": "local",
        "params": OVERFITTED
        | {"rounds": 1, "num_parallel_tree": 5, "colsample_bytree": 1, "subsample": 1},
        "stress": {"membership": True},
    },
    "undefended": BAD | {"params": FEW_ROUNDS},
    **{name: BAD | {"params": FEW_ROUNDS | params} for name, params in DEFENCES.items()},
}


@pytest.fixture(scope="module", autouse=True)
def repeatable_noise():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(entropy, "uniform", np.random.default_rng(0).random)
        yield


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("privacy")
    sites = {name: write_site(folder / name, windows(2500, ord(name))) for name in "ab"}
    # At this size the two counts' noise moves the mean score by a third, and would hide a fault in
    # the calibration. test_releases.py measures that noise. The sums keep theirs.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(entropy, "normal", lambda size: np.zeros(2) if size == 2 else normal(size))
        return sites, *run(sites, ARMS), folder / "models"


def auroc(predictions, arm):
    rows = predictions.filter(arm=arm, split="test")
    return roc_auc_score(rows["label"], rows["score"])


@pytest.mark.parametrize("arm", ["trees", "linear"])
def test_a_private_model_learns_the_risk_and_its_mean_score_is_the_prevalence(study, arm):
    _, _, predictions, _ = study
    assert auroc(predictions, arm) > auroc(predictions, "honest") - 0.06 > 0.7
    rows = predictions.filter(arm=arm)
    assert rows["score"].mean() == pytest.approx(rows["label"].mean(), rel=0.15)


def test_two_runs_with_one_seed_differ(tmp_path, monkeypatch):
    monkeypatch.setattr(entropy, "uniform", uniform)
    trees = ARMS["trees"] | {"params": {"rounds": 2}}
    arms, predictions = run(two_sites(tmp_path), {"trees": trees, "trees again": trees})
    assert arms["trees"].seed == arms["trees again"].seed
    assert (scores(predictions, "trees") != scores(predictions, "trees again")).mean() > 0.99


def test_the_saved_model_states_its_budget_and_what_lies_outside(study):
    _, arms, _, models = study
    guarantee = Manifest.read(models / "trees").privacy
    assert guarantee == arms["trees"].privacy
    assert 2.95 < guarantee.epsilon <= 3
    assert guarantee.delta == 1e-5
    assert "threshold" in guarantee.outside_the_budget[0]
    assert Manifest.read(models / "honest").privacy is None


@pytest.mark.parametrize("arm", ["trees", "linear"])
def test_an_input_without_a_public_range_is_named_and_not_used(study, arm):
    _, arms, _, models = study
    assert arms[arm].privacy.unused_inputs == ("x_temp_lag0", "x_temp_lag1", "x_temp_lag2")
    model, rows = load_predictor(models / arm), windows(5).select("^x_.*$")
    feverish = rows.with_columns(x_temp_lag0=41.0)
    np.testing.assert_allclose(*(model.score(x.to_numpy().astype("f4")) for x in (rows, feverish)))


@pytest.mark.parametrize(
    "arm",
    [
        {"model": "xgboost", "params": {"rounds": 2}},
        {"model": "lstm", "training": "fedprox", "params": {"rounds": 2, "local_steps": 2}},
        {"model": "transformer", "params": {"rounds": 2, "local_steps": 2}},
    ],
    ids=lambda arm: arm["model"],
)
def test_validation_rows_and_tuning_leave_no_trace_in_a_private_model(arm, tmp_path, monkeypatch):
    def trained(name, change):
        random = np.random.default_rng(0)
        monkeypatch.setattr(entropy, "uniform", random.random)
        params = arm["params"] | ({} if arm["model"] == "xgboost" else {"dropout": 0})
        arms = {"arm": PRIVATE | arm | {"params": params}}
        summary = run(two_sites(tmp_path / name, change), arms, tuning_trials=3)[0]["arm"]
        # The census, two rounds and the calibration.
        assert (summary.round_trips, summary.importance, summary.notes) == (4, {}, [])
        return Manifest.read(tmp_path / name / "models" / "arm").weights.sha256

    flipped = pl.when(split="train").then("label_6h").otherwise(1 - pl.col("label_6h"))
    assert trained("one", lambda rows: rows) == trained("two", lambda r: r.with_columns(flipped))


def test_the_membership_test_detects_an_overfitted_model_and_clears_a_plain_one(study):
    _, arms, _, _ = study
    assert len(arms["overfitted"].membership) == len(arms["honest"].membership) == 4
    assert all(result.low > 0.7 for result in arms["overfitted"].membership)
    assert all(abs(result.auc - 0.5) < 0.04 for result in arms["honest"].membership)


def test_a_small_client_withholds_its_membership_result(tmp_path):
    site = write_site(tmp_path / "a", windows(45))
    assert run({"a": site}, {"arm": ARMS["honest"]})[0]["arm"].membership == []


def test_the_attacks_auc_and_variance():
    # The members beat 1/4, 1 and 1 of the others; the others beat 1/6 and 1/3 of the members.
    found = auc(np.array([1, 4, 5]), np.array([1, 3]))
    assert found.value == pytest.approx(0.75)
    assert found.variance == pytest.approx(np.var([1 / 4, 1, 1], ddof=1) / 3 + 1 / 72 / 2)


def test_a_reversed_and_scaled_update_ruins_the_mean_and_each_defence_resists_it(study):
    _, arms, predictions, models = study
    assert auroc(predictions, "undefended") < 0.5
    for defence in DEFENCES:
        assert auroc(predictions, defence) > auroc(predictions, "honest") - 0.03
    assert arms["undefended"].stress.client == "a/(missing)"
    assert not (models / "undefended").exists()


def test_the_report_gives_the_budgets_and_the_stress_tests(study):
    sites, arms, _, _ = study
    plan = EvaluationPlan(bootstrap_draws=100)
    shown = pl.col("arm").is_in(["trees", "linear", "overfitted", "undefended", "krum"])
    rows = pl.scan_parquet(sites["a"].predictions).filter(shown)
    evaluation = evaluate(
        {"a": SiteEvaluator(rows, plan, has_onsets=False, is_rounded=False)}, plan
    )
    facts = StudyFacts(TrainingPlan(task=TASK, arms=ARMS), TrainingSummary(arms), {}, {})
    subject = Subject(evaluation, facts)
    assert set(subject.main_arms) == {"trees", "linear", "overfitted"}

    budgets, notes = privacy.section(subject).blocks
    assert {row[0]: row[1].value for row in budgets.rows} == {
        name: arms[name].privacy.epsilon for name in ("trees", "linear")
    }
    assert "alert threshold" in notes.by_term["Outside the budget"]
    assert "delta 2e-05" in notes.by_term["All 2 private models"]
    _, membership, defences = stress.section(subject).blocks
    assert [cell.value for cell in membership.rows[0][3:]] == [
        result.auc for result in arms["overfitted"].membership
    ]
    assert ["Update of a/(missing) x -20", "krum", "krum"] in [row[:3] for row in defences.rows]


@pytest.mark.parametrize(
    ("arm", "message"),
    [
        (PRIVATE | {"model": "xgboost", "training": "pooled"}, "`privacy` needs"),
        (PRIVATE | {"model": "xgboost", "training": "bagging"}, "`privacy` needs"),
        (PRIVATE | {"model": "lstm", "params": {"patience": 3}}, "Unknown private lstm parameter"),
        (PRIVATE | {"model": "lstm", "leaks": {"iculos": True}}, "cannot be private"),
        (FEDERATED | {"privacy": {"epsilon": 0}}, "epsilon"),
        (FEDERATED | {"privacy": {"epsilon": 1, "delta": 0.5}}, "delta"),
        (FEDERATED | {"stress": {"client": "a"}}, "set update_scale too"),
        (BAD | {"model": "xgboost"}, "fedavg or fedprox"),
        ({"model": "sofa", "privacy": {"epsilon": 1}}, "not trained"),
    ],
)
def test_an_arm_that_cannot_keep_its_promise_is_refused(arm, message):
    with pytest.raises(ValidationError, match=message):
        Arm(**arm)


def test_stratified_splits_and_an_unknown_bad_client_are_refused(tmp_path):
    sites = {"a": write_site(tmp_path / "a", windows(50), stratify_splits=True)}
    with pytest.raises(InputError, match="stratify_splits"):
        run(sites, {"arm": ARMS["trees"]})
    with pytest.raises(InputError, match="Unknown client 'a/MICU2'"):
        run(sites, {"arm": BAD | {"stress": {"update_scale": 20, "client": "a/MICU2"}}})


def test_the_membership_test_refuses_a_graded_target():
    with pytest.raises(ValidationError, match="needs the default target"):
        TrainingPlan(task=TASK, target="graded", arms={"arm": ARMS["honest"]})


def test_a_weaning_site_too_small_to_learn_from_still_gets_probabilities(tmp_path):
    rows = windows(20).rename({"label_6h": "label"})
    sites = {"a": write_site(tmp_path / "a", rows, task="weaning")}
    _, predictions = run(sites, {name: ARMS[name] for name in ("trees", "linear")}, task="weaning")
    assert predictions["score"].is_between(0, 1).all()
