"""What a site keeps back of its evaluation, and how little that changes the rest."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flows.deployment.description import shared_size
from modeling.evaluation.across_sites import evaluate
from modeling.evaluation.aggregates import View
from modeling.evaluation.at_site import SiteEvaluator
from modeling.evaluation.estimates import Estimate
from modeling.evaluation.metrics import Summary
from modeling.evaluation.plan import EvaluationPlan
from modeling.evaluation.results import MEAN_OF_SITES, POOLED
from modeling.evaluation.withholding import (
    is_withheld,
    merged_histogram,
    too_few,
    without_lone_gaps,
    without_small_remainders,
)
from modeling.report.document import write_report
from modeling.report.facts import SplitSize
from modeling.report.subject import Subject
from tests.evaluation.made_up import predictions

PLAN = EvaluationPlan(bootstrap_draws=100)


def evaluated(min_patients, **sites):
    evaluators = {
        name: SiteEvaluator(rows.lazy(), PLAN, has_onsets=True, min_patients=min_patients)
        for name, rows in sites.items()
    }
    return evaluate(evaluators, PLAN)


def site(persons, seed, **options):
    return predictions(persons, seed, {"good": 1.5}, **options)


def counts(**totals):
    gap = Estimate.undefined(too_few(10))
    return Summary({name: Estimate.exact(n) if n else gap for name, n in totals.items()}, {})


def withheld(summary):
    return {name for name, total in summary.totals.items() if is_withheld(total)}


def test_large_sites_give_their_exact_figures_and_the_pooled_ones_barely_move():
    sites = {"a": site(1500, 1), "b": site(1000, 2)}
    exact, guarded = evaluated(0, **sites), evaluated(10, **sites)
    for metric in ("auroc", "auprc", "brier", "patients"):
        assert guarded.result("good", "a", metric) == exact.result("good", "a", metric)
    for metric, tolerance in {"auroc": 0.002, "alert_rate": 0.002, "median_lead_hours": 1}.items():
        expected = exact.result("good", POOLED, metric).value
        assert guarded.result("good", POOLED, metric).value == pytest.approx(
            expected, abs=tolerance
        )


@pytest.mark.parametrize("levels", [10**6, 30])
def test_small_sites_get_their_pooled_auroc_but_no_auprc_from_bins_that_miss_their_own(levels):
    tied = (pl.col("score") * levels).floor()
    sites = {"a": site(150, 1).with_columns(tied), "b": site(300, 2).with_columns(tied + 1)}
    exact, guarded = evaluated(0, **sites), evaluated(10, **sites)
    expected = exact.result("good", POOLED, "auroc").value
    assert guarded.result("good", POOLED, "auroc").value == pytest.approx(expected, abs=0.001)
    assert guarded.result("good", POOLED, "auprc").reason == "a site's bins are too wide to give it"


def test_a_site_with_three_septic_patients_gives_a_rounded_auroc_and_none_of_their_counts(tmp_path):
    rows = site(200, 3)
    septic = rows.filter(split="test", label=1)["person_id"].unique().sort()
    sites = {
        "few": rows.filter(~pl.col("person_id").is_in(septic[3:].implode())),
        "b": site(400, 2),
    }
    exact, guarded = evaluated(0, **sites), evaluated(10, **sites)

    assert exact.result("good", "few", "positive_patients").value == 3
    assert exact.result("good", "few", "positive_windows").value >= 10
    for metric in ("positive_patients", "positive_windows", "prevalence", "true_negatives"):
        assert guarded.result("good", "few", metric).reason == too_few(10)
    rounded = round(exact.result("good", "few", "auroc").value, 3)
    assert guarded.result("good", "few", "auroc") == (rounded, None, None, None)
    assert guarded.result("good", MEAN_OF_SITES, "auroc").low is None
    assert guarded.result("good", POOLED, "auroc").reason == too_few(10)
    assert guarded.result("good", "few", "auroc", View("sex", "male")).value is None
    write_report(Subject(guarded, None), "Withheld", tmp_path)
    assert too_few(10) in (tmp_path / "report.html").read_text()


def test_a_rare_unit_is_not_named_and_cannot_be_had_by_subtraction():
    unit = pl.when(pl.col("person_id") == 100).then(pl.lit("bed 7")).otherwise("care_unit")
    found = evaluated(10, a=site(400, 1).with_columns(care_unit=unit))
    levels = [key.view for key in found.results if key.view.kind == "care_unit"]
    assert [view.level for view in levels] == ["MICU", "SICU"]
    assert [found.result("good", "a", "windows", view).value for view in levels].count(None) == 1


def test_a_count_that_leaves_a_small_remainder_is_withheld():
    given = counts(septic_stays=50, detected_stays=47, detected_6h=30, detected_24h=50)
    assert withheld(without_small_remainders(given, 10)) == {"detected_stays"}
    table = counts(true_positives=None, false_positives=20, false_negatives=30, true_negatives=900)
    assert withheld(without_small_remainders(table, 10)) == set(table.totals)


def test_a_total_that_one_subgroup_withholds_goes_from_the_next_smallest_too():
    levels = {"x": counts(alerts=None), "y": counts(alerts=80), "z": counts(alerts=40)}
    found = without_lone_gaps(levels, 10)
    assert [level for level, summary in found.items() if withheld(summary)] == ["x", "z"]


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 8), st.booleans()), min_size=1))
def test_a_merged_histogram_keeps_every_row_and_has_enough_of_each_class_in_every_bin(rows):
    scores, persons, labels = map(np.array, zip(*sorted(rows), strict=True))
    merged = merged_histogram(scores * 1.0, labels * 1.0, persons, 2, by_class=True)
    if min(len(set(persons[labels == label])) for label in (0, 1)) < 2:
        assert merged is None
        return
    bins = np.repeat(np.arange(len(merged.counts)), merged.counts.astype(int))
    for index, (score, positives) in enumerate(zip(merged.scores, merged.outcomes, strict=True)):
        held = bins == index
        assert all(len(set(persons[held & (labels == label)])) >= 2 for label in (0, 1))
        assert (score, positives) == pytest.approx((scores[held].mean(), labels[held].sum()), 3e-4)


def test_a_split_of_few_patients_gives_none_of_its_counts():
    assert shared_size(SplitSize("test", 12, 13, 184, 171, 4)) == ("test", 10, 10, 180, 170, None)
    assert shared_size(SplitSize("test", 9, 13, 184, 171, 12)) == ("test", *[None] * 5)
