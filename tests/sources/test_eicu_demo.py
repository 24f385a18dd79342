"""The real eICU demo, and its hourly SOFA beside ricu's.

The two tools follow different rules. So each organ is first scored from our OMOP rows under ricu's
rules, which must give ricu's answer. The rules then change to ours one at a time, which must end
at our answer. Run with `-s` to see how many hours each change moves.
"""

import shutil
from dataclasses import replace
from itertools import pairwise

import pytest

from dbt_project.runner import run_dbt
from flows.build import build_site
from icufed.database import connect
from icufed.errors import InputError
from tests.sources.ricu_rules import ORGANS, TABLES, column, found, on_our_grid, on_ricus_grid

pytestmark = pytest.mark.slow

DEMO = "eicu-crd-demo-2.0.1"
KEPT = {
    "Listed in the source": 2520,
    "Of positive length": 2508,
    "With a window": 2303,
    "Septic": 541,
    "With a window before onset": 101,
    "Reductions of PEEP": 217,
    "Complete enough": 202,
}
LEAST_AGREEMENT = {
    "respiration": 0.72,
    "coagulation": 0.97,
    "liver": 0.94,
    "cardiovascular": 0.91,
    "cns": 0.81,
    "renal": 0.86,
}


@pytest.fixture(scope="module")
def site(real_data, tmp_path_factory):
    return build_site("eicu", real_data / DEMO, tmp_path_factory.mktemp("eicu") / "site")


@pytest.fixture(scope="module")
def warehouse(site, real_data):
    with connect(site.warehouse) as warehouse:
        warehouse.execute(TABLES.format(keys=real_data / "answer-keys" / "ricu"))
        yield warehouse


def test_the_demo_keeps_the_documented_stays_and_episodes(warehouse):
    steps = dict(warehouse.sql("select step, remaining from quality.attrition").fetchall())
    assert {step: steps[step] for step in KEPT} == KEPT


def test_total_sofa_agrees_with_ricus_as_documented(warehouse):
    [(share,)] = warehouse.sql("select avg((sofa = sofa_1)::int) from hours").fetchall()
    assert share == pytest.approx(0.488, abs=0.001)


def test_no_two_hospital_stays_of_a_person_overlap_and_each_stay_keeps_its_age(warehouse):
    overlapping = """from omop.visit_occurrence qualify visit_start_datetime
        <= lag(visit_end_datetime) over (partition by person_id order by visit_start_datetime)"""
    assert warehouse.sql(overlapping).fetchall() == []
    aged_otherwise = """from clinical.icu_stay join raw.patient on stay_id = patientunitstayid
        where age_years <> try_cast(age as double)"""
    assert warehouse.sql(aged_otherwise).fetchall() == []


@pytest.mark.parametrize("organ", ORGANS)
def test_every_difference_from_ricu_comes_from_a_named_rule(warehouse, organ):
    key, findings, rules = ORGANS[organ]
    in_order = "from hours order by stay_id, ends_at"
    everything = found(*findings, condition="true")
    ricu = column(warehouse, f"select coalesce(sofa_{key}_comp, 0) {in_order}")
    ours = column(warehouse, f"select {organ} {in_order}")
    steps = {
        "ricu": ricu,
        **{rule: on_ricus_grid(warehouse, rows) for rule, rows in rules.items()},
        "other unit stays count": on_ricus_grid(warehouse, everything),
        "24 clock hours": on_our_grid(warehouse, everything),
        "the last value is carried forward": ours,
    }
    print(f"\n{organ}: {(ricu == ours).mean():.1%} of {len(ours)} hours agree")
    for (_, before), (rule, after) in pairwise(steps.items()):
        print(f"  {rule}: {(after > before).sum()} up, {(after < before).sum()} down")

    assert len(ours) == 146_027
    assert (steps["ricu's rules"] == ricu).mean() >= 0.999
    assert (ours == ricu).mean() >= LEAST_AGREEMENT[organ]
    # Carrying forward can only fill an empty window, or outscore urine with an older creatinine.
    uncarried = steps["24 clock hours"]
    is_carried = (uncarried == 0) | ((organ == "renal") & (ours == 4))
    assert ((ours == uncarried) | is_carried).all()


def test_the_culture_rule_stops_and_names_the_antibiotics_only_rule(site, tmp_path):
    settings = site.settings | {"sepsis_definition": "sepsis3"}
    copy = replace(site, folder=shutil.copytree(site.folder, tmp_path / "site"), settings=settings)
    with pytest.raises(InputError, match="sepsis_definition=antibiotics_only"):
        run_dbt(copy, ["run", "--select", "sepsis_onset"])
