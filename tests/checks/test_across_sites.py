from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from expectations.across_sites import compare_sites
from expectations.side_by_side import combined_correlations, sections_across_sites
from expectations.summary import Summary, Variable
from icufed.errors import CheckError, InputError
from icufed.pages import Page

TASK = "sepsis_vitals"


@pytest.fixture
def compare(honest, tmp_path):
    """Compare the site with a folder that holds nothing but a changed copy of its summary."""

    def concerns(scale=(), inputs=list, settings=(), versions=(), task=TASK, **options):
        summary = Summary.read(honest)
        summary.tasks[task].inputs = inputs(summary.tasks[task].inputs)
        for variable in summary.tasks[task].variables:
            if variable.name in scale:
                variable.quartiles = list(map(scale[variable.name], variable.quartiles))
        (tmp_path / "summary.json").write_text(summary.model_dump_json())
        other = replace(
            honest,
            folder=tmp_path,
            settings=honest.settings | dict(settings),
            versions=honest.versions | dict(versions),
        )
        results = compare_sites({"a": honest, "b": other}, task, **options)
        return [result.check.name for result in results if result.status != "passed"]

    return concerns


@pytest.mark.parametrize(
    "difference",
    [
        {},
        {"scale": {"creatinine": lambda value: value * 1.4}},
        {"settings": {"lab_delay_hours": 0, "seed": 1, "encoding": "utf-16"}},
        {"scale": {"gcs_verbal": lambda score: score * 5}, "task": "weaning"},
        {"settings": {"peep_min_fall": 2}},
        {"settings": {"sepsis_definition": "sofa_rise"}, "task": "weaning"},
    ],
)
def test_a_harmless_difference_passes(difference, compare):
    assert compare(**difference) == []


@pytest.mark.parametrize(
    ("difference", "message"),
    [
        ({"scale": {"creatinine": lambda mg_dl: mg_dl * 88.4}}, "same_units.*creatinine"),
        ({"scale": {"glucose": lambda mg_dl: mg_dl / 18}}, "same_units.*glucose"),
        ({"inputs": lambda names: names[1:]}, "same_inputs.*x_heart_rate_lag0"),
        ({"inputs": lambda names: names[::-1]}, "order their inputs differently"),
        ({"settings": {"first_window_hour": 3}}, "first_window_hour is 6 at a, 3 at b"),
        ({"settings": {"sofa_baseline": "first_6h"}}, "same_sepsis_rule.*sofa_baseline"),
        ({"settings": {"peep_min_fall": 2}, "task": "weaning"}, "same_definitions.*peep_min_fall"),
        ({"versions": {"icufed": "9.0"}}, "same_icufed_version"),
    ],
)
def test_a_harmful_difference_stops_the_study(difference, message, compare):
    with pytest.raises(CheckError, match=message):
        compare(**difference)


@pytest.mark.parametrize(
    ("difference", "check"),
    [
        ({"scale": {"hemoglobin": lambda g_dl: g_dl * 0.62}}, "similar_distributions"),
        ({"scale": {"temperature": lambda c: c * 1.8 + 32}}, "similar_distributions"),
        ({"versions": {"duckdb": "9.0"}}, "same_library_versions"),
        ({"settings": {"cultures": "any"}, "allow_mixed_definitions": True}, "same_sepsis_rule"),
    ],
)
def test_a_doubtful_difference_warns(difference, check, compare):
    assert compare(**difference) == [check]


def test_a_site_without_a_summary_is_named(honest, tmp_path):
    with pytest.raises(InputError, match="no readable summary"):
        compare_sites({"a": honest, "b": replace(honest, folder=tmp_path)}, TASK)


def test_combined_correlations_are_those_of_the_pooled_rows(honest):
    random = np.random.default_rng(0)
    tables = [
        pd.DataFrame(random.normal(size=(rows, 3)) @ random.normal(size=(3, 3)) + shift)
        for rows, shift in [(300, 0), (900, 2)]
    ]
    summaries = [
        Summary.of_task(honest, TASK).model_copy(
            update={
                "correlations": table.corr().to_numpy().tolist(),
                "pair_counts": [[len(table)] * 3] * 3,
                "variables": [
                    Variable(name="", unit="", persons=10, mean=one.mean(), sd=one.std(ddof=0))
                    for _, one in table.items()
                ],
            }
        )
        for table in tables
    ]
    np.testing.assert_allclose(combined_correlations(summaries), pd.concat(tables).corr())


def test_a_study_shows_correlations_per_site_and_combined(honest):
    sites = {"<a>": honest, "b": honest}
    sections = sections_across_sites(sites, "sepsis_sofa")
    page = Page("", "", sections).to_html()
    for text in (
        "Distributions by site",
        "Correlations at &lt;a&gt;",
        "Correlations, all sites combined",
    ):
        assert text in page
