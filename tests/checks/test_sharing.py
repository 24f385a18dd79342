"""What may leave a site: its summary, record and report, and a study's results."""

import base64
import re
import shutil
from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu

from expectations.disclosure import rounded_count
from expectations.project import Project
from expectations.source_summary import summarise_source
from expectations.summary import Summary
from flows import steps
from flows.results_folder import results_folder
from flows.study import load_study
from icufed.database import connect
from tests.checks.marked_source import HEART_RATE, MARKERS, NAME, UNMAPPED_ITEM

STUDY = """
task: sepsis_vitals
device: cpu
evaluation: {bootstrap_draws: 100}
sites:
  a: {source: mimic_iv, input: files}
arms:
  trees: {model: xgboost, training: local, params: {rounds: 5}}
  leaky: {model: xgboost, training: local, params: {rounds: 5}, leaks: {iculos: true}}
"""


def readable(file):
    """A file's text, with what it holds in Parquet or Base64 written out."""
    if file.suffix == ".parquet":
        return pl.read_parquet(file.read_bytes()).write_csv()
    text = file.read_bytes().decode(errors="replace")
    encoded = r"base64,([\w+/=]+)"
    decoded = [base64.b64decode(one).decode(errors="replace") for one in re.findall(encoded, text)]
    text = "\n".join([re.sub(encoded, "", text), *decoded])
    # A drawing's coordinates can be any number.
    return re.sub(r' (d|x|y|width|height|transform|viewBox)="[^"]*"', "", text)


def markers_in(file):
    return [one for one in MARKERS if re.search(rf"(?<![\w.]){re.escape(one)}", readable(file))]


def test_the_markers_reach_the_warehouse_and_the_features(honest):
    with connect(honest.warehouse) as warehouse:
        items = str(warehouse.sql("select item from quality.unmapped_items").fetchall())
    assert NAME in items
    assert UNMAPPED_ITEM in items
    assert {HEART_RATE[:5], NAME.split()[0]} <= set(markers_in(honest.features("sepsis_vitals")))


@pytest.mark.parametrize("name", ["summary.json", "checks.json", "site_report.html"])
def test_no_marker_is_in_what_a_site_shares(name, honest):
    assert markers_in(honest.folder / name) == []


@pytest.mark.parametrize(("source", "is_shown"), [("mimic_iv", True), ("csv", False)])
def test_an_unmapped_number_is_shown_only_where_items_are_codes(source, is_shown, honest):
    with connect(honest.warehouse) as warehouse:
        summary = summarise_source(warehouse, Project.read(honest, warehouse), source)
    assert any(item and item.isdecimal() for _, item, _ in summary.unmapped_items) == is_shown


@pytest.fixture(scope="module")
def results(honest, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "study.yml").write_text(STUDY)
    study, out = load_study(folder / "study.yml"), folder / "out"
    sites = {"a": replace(honest, folder=shutil.copytree(honest.folder, folder / "a"))}
    with results_folder(out, "run", steps.result_paths(study), []) as draft:
        checks = steps.check(study, sites)
        training = steps.train(study, sites, draft, lambda _: None)
        evaluation = steps.evaluate(study, sites, draft)
        steps.report(
            study, sites, steps.describe(study, sites), checks, training, evaluation, draft
        )
    return out


def test_no_marker_is_in_a_studys_results(results):
    files = [file for file in results.rglob("*") if file.is_file()]
    assert {"report.html", "metrics.parquet"} < {file.name for file in files}
    assert {file.name: found for file in files if (found := markers_in(file))} == {}


def test_a_leaky_arm_is_marked_and_not_saved(results):
    assert [arm.name for arm in (results / "models").iterdir()] == ["trees"]
    metrics = pl.read_parquet(results / "metrics.parquet")
    assert set(metrics.filter("is_leaky")["arm"]) == {"leaky"}
    assert metrics.filter(arm="leaky")["is_leaky"].all()
    assert "leaky (leaky)" in (results / "report.html").read_text()


@given(st.integers(0, 10**9))
def test_a_count_is_withheld_under_ten_and_else_rounded_to_tens(count):
    rounded = rounded_count(count)
    assert rounded is None if count < 10 else rounded % 10 == 0 and abs(rounded - count) <= 5


def test_every_whole_number_of_the_summary_is_in_tens(honest):
    def whole_numbers(value):
        if isinstance(value, dict | list | tuple):
            for part in value.values() if isinstance(value, dict) else value:
                yield from whole_numbers(part)
        elif isinstance(value, int):
            yield value

    counts = list(whole_numbers(Summary.read(honest).model_dump(exclude={"format_version"})))
    assert len(counts) > 1000
    assert all(count >= 10 and count % 10 == 0 for count in counts)


def test_the_cohort_table_agrees_with_a_plain_calculation(honest):
    stays = (
        pl.read_parquet(honest.features("sepsis_vitals"))
        .filter("is_eligible")
        .group_by("stay_id", is_septic=pl.col("onset_at").is_not_null())
        .agg(mean=pl.col("x_map_lag0").cast(pl.Float64).mean())
        .drop_nulls()
    )
    groups = [stays.filter(is_septic=outcome)["mean"] for outcome in (False, True)]
    [row] = [one for one in Summary.of_task(honest, "sepsis_vitals").cohort if one.name == "map"]
    assert row.means == pytest.approx([group.mean() for group in groups], rel=5e-3)
    assert row.sds == pytest.approx([group.std() for group in groups], rel=5e-3)
    assert row.p_value == pytest.approx(mannwhitneyu(*groups).pvalue, abs=1e-3)


def test_the_site_report_opens_offline(honest, open_offline):
    page = open_offline(honest.folder / "site_report.html")
    text = page.inner_text("body")
    for part in ("Synthetic data", "Attrition", "Unmapped items", "The cohort by outcome"):
        assert part in text
    assert page.get_by_text("Completeness and missingness").count() == len(honest.tasks)
    page.get_by_text("Lineage: 10 passed").click()
    assert page.get_by_text("lineage_no_look_ahead").first.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
