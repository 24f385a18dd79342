"""Evaluation against plain, slow calculations on the same rows."""

import pickle

import numpy as np
import polars as pl
import pytest
from sklearn import metrics

from modeling.evaluation.across_sites import evaluate
from modeling.evaluation.aggregates import OVERALL, OWN_THRESHOLD, POLICY, View, sweep_view
from modeling.evaluation.at_site import SiteEvaluator
from modeling.evaluation.plan import EvaluationPlan
from modeling.evaluation.results import MEAN_OF_CLIENTS, MEAN_OF_SITES, POOLED, Key
from modeling.evaluation.thresholds import shared_thresholds
from tests.evaluation.made_up import predictions

PLAN = EvaluationPlan(bootstrap_draws=100, challenge_utility=True)
ONE_ARM = {"good": 4.0}


def evaluated(plan=PLAN, **sites):
    evaluators = {
        name: SiteEvaluator(rows.lazy(), plan, has_onsets=True, is_rounded=len(sites) > 1)
        for name, rows in sites.items()
    }
    return evaluate(evaluators, plan)


def rows_of(rows, split, arm="good"):
    return rows.filter(arm=arm, split=split)


def by_hand(test, is_alert):
    test = test.with_columns(is_alert=is_alert)
    eligible = test.filter("is_eligible")
    labels, scores = eligible["label"], eligible["score"]
    leads, recent, septic = [], 0, 0
    for stay in test.drop_nulls("onset_at").partition_by("stay_id"):
        if stay["is_eligible"].any():
            septic += 1
            hours = (stay["onset_at"] - stay["predicted_at"]).dt.total_hours()
            warnings = hours.filter(stay["is_alert"] & (hours > 0))
            leads += [warnings.max()] if len(warnings) else []
            recent += (warnings <= 6).any()
    leads, alerts = np.array(leads), test["is_alert"].sum()
    [[true_negatives, false_positives], _] = metrics.confusion_matrix(labels, scores >= 0.5)
    return {
        "auroc": metrics.roc_auc_score(labels, scores),
        "auprc": metrics.average_precision_score(labels, scores),
        "brier": metrics.brier_score_loss(labels, scores),
        "precision": metrics.precision_score(labels, scores >= 0.5),
        "recall": metrics.recall_score(labels, scores >= 0.5),
        "f1": metrics.f1_score(labels, scores >= 0.5),
        "true_negatives": true_negatives,
        "false_positives": false_positives,
        "alert_rate": alerts / test.height,
        "alerts_per_patient_day": 24 * alerts / test.height,
        "alerts_per_detected_case": alerts / len(leads),
        "detection_rate": len(leads) / septic,
        "detection_within_6h": recent / septic,
        "median_lead_hours": np.median(leads),
        "lead_q3_hours": np.quantile(leads, 0.75),
        "lead_within_24h": (leads <= 24).mean(),
        "median_lead_within_48h_hours": np.median(leads[leads <= 48]),
    }


def assert_matches(evaluation, site, expected, view=OVERALL):
    found = {name: evaluation.result("good", site, name, view).value for name in expected}
    assert found == pytest.approx(expected, abs=1e-9)


@pytest.fixture(scope="module")
def sites():
    skills = {"good": 4.0, "poor": 0.5}
    second = predictions(200, 2, skills, hours=(8, 90))
    return {"a": predictions(300, 1, skills), "b": second.with_columns(client="care_unit")}


@pytest.fixture(scope="module")
def two_sites(sites):
    return evaluated(**sites)


def test_one_site_is_exact_whatever_the_order_of_its_rows(sites):
    rows = sites["b"]
    threshold = np.quantile(rows_of(rows, "validation")["score"], 0.95)
    expected = by_hand(rows_of(rows, "test"), pl.col("score") >= threshold)
    evaluation = evaluated(b=rows.sample(fraction=1, shuffle=True, seed=0))
    assert_matches(evaluation, "b", expected | {"threshold": threshold})
    assert evaluation.results == evaluated(b=rows).results


def test_sites_share_a_threshold_within_one_bin_of_the_exact_one(sites, two_sites):
    validation = np.concatenate([rows_of(rows, "validation")["score"] for rows in sites.values()])
    threshold = two_sites.result("good", "a", "threshold").value
    assert threshold == pytest.approx(np.quantile(validation, 0.95, method="higher"), rel=2**-12)
    for name, rows in sites.items():
        assert_matches(
            two_sites, name, by_hand(rows_of(rows, "test"), pl.col("score") >= threshold)
        )


def test_pooled_figures_are_those_of_the_pooled_rows(sites, two_sites):
    apart = sites["b"].with_columns(pl.col("stay_id") + 10_000)
    test = rows_of(pl.concat([sites["a"], apart]), "test")
    expected = by_hand(test, pl.col("score") >= two_sites.result("good", "a", "threshold").value)
    for name, tolerance in {"auroc": two_sites.auroc_rounding_bound, "auprc": 1e-3}.items():
        found = two_sites.result("good", POOLED, name).value
        assert found == pytest.approx(expected.pop(name), abs=tolerance)
    assert two_sites.auroc_rounding_bound < 1e-4
    assert_matches(two_sites, POOLED, expected)


def test_means_weigh_sites_or_clients_equally(two_sites):
    a, b = (two_sites.result("good", site, "auroc").value for site in "ab")
    units = [two_sites.result("good", "b", "auroc", View("client", u)) for u in ("MICU", "SICU")]
    assert_matches(two_sites, MEAN_OF_SITES, {"auroc": (a + b) / 2})
    assert_matches(two_sites, MEAN_OF_CLIENTS, {"auroc": (a + units[0].value + units[1].value) / 3})


def test_subgroups_the_sweep_and_policies_are_exact(sites, two_sites):
    test, validation = (rows_of(sites["a"], split) for split in ("test", "validation"))
    is_over = pl.col("score") >= two_sites.result("good", "a", "threshold").value
    aged = test.filter(pl.col("age_years").is_between(45, 64))
    assert_matches(two_sites, "a", by_hand(aged, is_over), View("age_years", "45 to 64"))
    swept = two_sites.result("good", "a", "threshold", sweep_view(0.02)).value
    for view, is_alert in {
        sweep_view(0.02): pl.col("score") >= swept,
        OWN_THRESHOLD: pl.col("score") >= np.quantile(validation["score"], 0.95),
        View(POLICY, "2 windows in a row"): is_over
        & is_over.shift(fill_value=False).over("stay_id"),
    }.items():
        expected = by_hand(test, is_alert)
        names = ("alert_rate", "detection_rate", "median_lead_hours")
        assert_matches(two_sites, "a", {name: expected[name] for name in names}, view)


def test_each_fold_is_judged_by_the_threshold_of_its_own_validation_rows():
    rows = predictions(300, 3, ONE_ARM, folds=3).with_columns(
        pl.col("score") ** (pl.col("fold") + 1)
    )
    levels = [
        np.quantile(rows.filter(split="validation", fold=fold)["score"], 0.95) for fold in range(3)
    ]
    is_alert = pl.col("score") >= pl.col("fold").replace_strict(range(3), levels)
    expected = by_hand(rows_of(rows, "test"), is_alert) | {"threshold": np.mean(levels)}
    assert_matches(evaluated(a=rows), "a", expected)


def test_no_threshold_depends_on_a_test_row(sites, two_sites):
    score = pl.when(split="test").then(1 - pl.col("score")).otherwise("score")
    changed = evaluated(**{name: rows.with_columns(score=score) for name, rows in sites.items()})
    assert changed.thresholds == two_sites.thresholds


def test_utility_is_the_challenges_normalised_sum(sites, two_sites):
    def earned(hour, alarm):
        if hour is None:
            return -0.05 * alarm
        if hour <= -6:
            return max((hour + 12) / 6, -0.05) * alarm
        return 0 if hour > 3 else (3 - hour) / 9 if alarm else -2 * (hour + 6) / 9

    test = rows_of(sites["a"], "test")
    hours = (test["predicted_at"] - test["onset_at"]).dt.total_hours() - 6
    alarms = test["score"] >= two_sites.result("good", "a", "utility_threshold").value
    observed = sum(map(earned, hours, alarms, strict=True))
    never = sum(earned(hour, False) for hour in hours)
    best = sum(earned(hour, hour is not None and -12 <= hour <= 3) for hour in hours)
    assert_matches(two_sites, "a", {"utility": (observed - never) / (best - never)})


@pytest.mark.parametrize("unit", ["person", "stay"])
def test_a_paired_interval_is_that_of_resampling_both_arms_together(sites, unit):
    good, poor = (rows_of(sites["a"], "test", arm) for arm in ("good", "poor"))
    ids, cluster = np.unique(good[f"{unit}_id"], return_inverse=True)
    generator, gaps = np.random.default_rng(2026), []
    for _ in range(100):
        weights = np.bincount(generator.integers(len(ids), size=len(ids)), minlength=len(ids))
        weights = weights[cluster] * good["is_eligible"].to_numpy()
        first, second = (
            metrics.roc_auc_score(rows["label"], rows["score"], sample_weight=weights)
            for rows in (good, poor)
        )
        gaps.append(first - second)
    evaluation = evaluated(PLAN.model_copy(update={"bootstrap_unit": unit}), a=sites["a"])
    found = evaluation.differences[Key("good", "a"), "poor"]["auroc"]
    assert (found.low, found.high) == pytest.approx(np.percentile(gaps, [2.5, 97.5]), abs=1e-9)


def test_arms_with_other_labels_are_not_paired(sites):
    label = pl.when(arm="poor").then(1 - pl.col("label")).otherwise("label")
    assert evaluated(a=sites["a"].with_columns(label=label)).differences == {}


@pytest.mark.parametrize(
    ("change", "metric", "reason"),
    [
        ({"label": 0}, "auroc", "every eligible test window is negative"),
        ({"score": 0.3}, "median_lead_hours", "no septic stay had an alert"),
        ({"score": pl.col("score") * 20}, "brier", "not probabilities"),
        ({"split": pl.lit("test")}, "alert_rate", "no validation rows"),
        ({"is_eligible": False}, "detection_rate", "no septic test stay has an eligible window"),
    ],
)
def test_what_is_undefined_says_why(change, metric, reason):
    result = evaluated(a=predictions(40, 0, ONE_ARM).with_columns(**change)).result(
        "good", "a", metric
    )
    assert result.value is None
    assert reason in result.reason


def test_a_mean_over_sites_names_the_site_that_leaves_it_undefined(sites):
    evaluation = evaluated(a=sites["a"], b=sites["b"].with_columns(label=0))
    assert evaluation.result("good", MEAN_OF_SITES, "auroc").reason.startswith("at site b,")


def test_a_site_sends_no_id_and_nothing_of_a_small_subgroup():
    marker = 987_654_321_012
    rows = predictions(60, 0, ONE_ARM).with_columns(
        pl.col("person_id", "stay_id") + marker - 100,
        sex=pl.when(pl.col("person_id") < 110).then(pl.lit("other")).otherwise("sex"),
    )
    site = SiteEvaluator(rows.lazy(), PLAN, has_onsets=True)
    validation = site.validation_scores()
    sent = site.test_aggregates(shared_thresholds([validation], PLAN))
    wire = pickle.dumps((validation, sent))
    assert np.int64(marker).tobytes() not in wire
    assert np.float64(marker).tobytes() not in wire
    assert not any(
        np.float64(score).tobytes() in wire for score in rows_of(rows, "test")["score"][:50]
    )
    small = sent["good"].views[View("sex", "other")].metrics()
    assert all("withheld" in estimate.reason for estimate in small.values())
