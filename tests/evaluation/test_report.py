import base64
import re

import polars as pl
import pytest

from dbt_project.settings import validated
from flows.outcome import write_results
from modeling.arms import Leaks, TrainingPlan
from modeling.evaluation.across_sites import evaluate
from modeling.evaluation.at_site import SiteEvaluator
from modeling.evaluation.plan import EvaluationPlan
from modeling.report import facts
from modeling.report.subject import Subject
from modeling.summary import ArmSummary, TrainingSummary
from tests.evaluation.made_up import predictions

PLAN = EvaluationPlan(bootstrap_draws=100)
MARKER = 987_654_000_000
HOSTILE = "<img src=x onerror=alert(1)> $a^$ {{ 7 }}"


def summary(training, horizon=6, seed=1, **leaks):
    return ArmSummary(
        "xgboost",
        training,
        horizon,
        seed,
        "site",
        Leaks(**leaks),
        is_control=training is None,
        is_probability=True,
        importance={"lactate": 0.002, "heart_rate": 0.001} if training else {},
    )


ARMS = {
    "federated": (2.4, summary("bagging")),
    "local": (1.2, summary("local")),
    "local_3h": (1.5, summary("local", horizon=3)),
    "spoilt_1": (5.0, summary("local", contamination=0.5)),
    "spoilt_2": (5.5, summary("local", seed=2, contamination=0.5)),
    "control_hours": (0.2, summary(None)),
    "control_random": (0.0, summary(None)),
}


def site_facts(source, is_synthetic):
    return facts.SiteFacts(
        source,
        is_synthetic,
        "fingerprint",
        validated(source, {}),
        [facts.SplitSize("test", 150, 180, 4000, 3500, 170)],
        [facts.AttritionStep("stays", "Listed in the source", 360)],
        [facts.SourceRows("labs", 10, 10, 9, 1, 0)],
        [facts.CheckOutcome("splits are disjoint", "passed")],
    )


def made_up_study(persons):
    skills = {arm: skill for arm, (skill, _) in ARMS.items()}
    sites = {
        name: predictions(persons, seed, skills).with_columns(
            pl.col("person_id", "stay_id") + MARKER,
            pl.col("care_unit").replace("MICU", HOSTILE),
            is_leaky=pl.col("arm").str.starts_with("spoilt"),
        )
        for seed, name in enumerate(["north", "south"])
    }
    evaluators = {name: SiteEvaluator(rows.lazy(), PLAN, True) for name, rows in sites.items()}
    study = facts.StudyFacts(
        TrainingPlan(task="sepsis_vitals", arms={"news": {"model": "news"}}),
        TrainingSummary({arm: trained for arm, (_, trained) in ARMS.items()}),
        {"north": site_facts("mimic_iv", True), "south": site_facts("eicu", False)},
        {"icufed": "1"},
    )
    return Subject(evaluate(evaluators, PLAN), study)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    return write_results(made_up_study(300), HOSTILE, folder, folder)


def exports(outcome, kind):
    links = re.findall(rf'href="data:{kind}[^,]*,([^"]+)"', outcome.report.read_text("utf-8"))
    return [base64.b64decode(link).decode("utf-8-sig") for link in links]


def test_the_report_opens_offline_with_its_warnings_and_then_its_finding(written, open_offline):
    page = open_offline(written.report)
    assert page.locator("h1").inner_text() == HOSTILE
    assert page.locator(".notice strong").all_inner_texts() == [
        "Synthetic data.",
        "Deliberate leaks.",
        "Mixed sepsis definitions.",
    ]
    titles = page.locator("h2").all_inner_texts()
    assert titles[0] == "Finding"
    assert {"Leakage", "Horizons", "Alerts", "Subgroups", "Checks", "Methods"} < set(titles)
    assert 'In paired AUROC, "federated" was better than "local"' in page.inner_text("main")
    assert "the arm was not evaluated" not in page.content()


def test_the_finding_is_never_about_a_leaky_arm(written):
    assert written.finding.startswith('On synthetic test data, "federated" ranked first of 2 arms')


def test_leaky_and_synthetic_stay_marked_in_everything_exported(written):
    tables, figures = exports(written, "text/csv"), exports(written, "image/svg")
    assert len(tables) > 20
    assert len(figures) > 7
    assert all("Synthetic data" in figure for figure in figures)
    for text in [*tables, *figures, str(written)]:
        assert not re.search(r"spoilt_\d(?! \(leaky\))|Site north(?! \(synthetic\))", text)
    metrics = pl.read_parquet(written.report.with_name("metrics.parquet"))
    assert set(metrics["site"]) == {"north", "south"}
    assert set(metrics.filter("is_leaky")["arm"]) == {"spoilt_1", "spoilt_2"}
    assert set(metrics.filter("is_synthetic")["site"]) == {"north"}


def test_no_id_is_in_the_report(written):
    texts = [written.report.read_text("utf-8"), *exports(written, "text/csv")]
    assert not any(str(MARKER)[:9] in text.replace(",", "") for text in texts)


@pytest.mark.parametrize(
    "change",
    [{"label": 0, "onset_at": pl.lit(None, pl.Datetime)}, {"score": 3, "split": pl.lit("test")}],
)
def test_a_report_is_written_even_if_little_is_defined(tmp_path, change):
    rows = predictions(30, skills={"mine": 1}).with_columns(**change)
    subject = Subject(evaluate({"a": SiteEvaluator(rows.lazy(), PLAN, True)}, PLAN), None)
    report = write_results(subject, "", tmp_path, tmp_path).report.read_text("utf-8")
    assert "Undefined: " in report
    assert "Few events." in report
