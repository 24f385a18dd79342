"""Every gate can fail, and names what is wrong. One site holds all the faults."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from expectations import gates
from expectations.gate import check_site, recorded_results
from expectations.screening import screen, separation
from icufed.database import connect
from icufed.errors import CheckError, InputError
from tests.checks.damage import rewrite

HEART_RATE = "(select concept_id from dictionary.variables where variable = 'heart_rate')"
DAMAGE_TO_WAREHOUSE = f"""
    alter table omop.specimen drop column quantity;
    alter table omop.person alter gender_concept_id drop not null;
    update omop.person set gender_concept_id = null where hash(person_id) % 2 = 0;
    update omop.person set race_concept_id = {HEART_RATE};
    create or replace table omop.observation as
        select * replace (1 as observation_id) from omop.observation;
    update omop.drug_exposure set visit_detail_id = 1;
    update omop.visit_occurrence set visit_end_date = visit_start_date - 1;
    update omop.measurement
        set value_as_number = 9000, unit_source_value = 'Hz'
        where measurement_concept_id = {HEART_RATE} and measurement_id % 2 = 0;
    update quality.item_outcomes set reject_reason = 'implausible value' where variable = 'spo2';
    create table staging.early as
        select * replace (occurred_at as available_at) from staging.events;
    create or replace view staging.events as from staging.early;
    delete from clinical.stay_hour where hour(ends_at) = 3;
"""
DAMAGE_TO_FEATURES = {
    "sepsis_vitals": """
        from features
        union all
        select * replace (person_id + 1 as person_id, 'test' as split) from features
    """,
    "sepsis_sofa": """
        select
            * replace (
                if(hour(predicted_at) = 0, 'test', 'train') as split,
                true as is_eligible,
                predicted_at + interval 1 minute as known_at,
                x_map + 1000 as x_map,
                null::float as x_platelets
            ),
            label_6h as x_copy,
            if(label_12h = 1, null, x_map) as x_gappy,
            ln(hours_since_admission) as x_clock,
            'inf'::float as x_huge,
            0 as x_length_of_stay
        from features
    """,
    "weaning": """
        select
            columns(lambda name: name not like 'x\\_%' escape '\\' and name <> 'label'),
            1 - label as label,
            if(hash(stay_id) % 2 = 0, x_heart_rate_lag0, null) as x_heart_rate_lag0,
            null::float as x_heart_rate_lag1
        from features, range(10)
    """,
}
NAMED = {
    "cdm_fields_and_types": "specimen.quantity",
    "cdm_required_fields": "person.gender_concept_id",
    "cdm_primary_keys": "observation.observation_id",
    "cdm_foreign_keys": "drug_exposure.visit_detail_id",
    "cdm_concept_domains": "person.race_concept_id",
    "cdm_date_order": "visit_occurrence.visit_start_date",
    "measurements_in_range_and_unit": "heart_rate",
    "one_unit_per_item": "heart_rate",
    "few_implausible_values": "spo2",
    "results_wait_for_storage": "available_at",
    "hours_are_a_plain_grid": "missing or repeated hours",
    "no_duplicated_patients": "another person_id in another split",
    "no_duplicates_within_a_split": "another person_id",
    "rows_are_identified": "person_id not that of the stay",
    "persons_in_one_split": "person_id",
    "both_classes_in_each_split": "validation",
    "no_eligible_window_after_onset": "is_eligible",
    "labels_match_onset": "is_eligible",
    "inputs_known_in_time": "known_at",
    "inputs_in_range": "x_map",
    "variables_are_present": "platelets",
    "no_input_copies_a_label": "x_copy",
    "no_input_separates_the_classes": "x_gappy against label_12h",
    "no_input_tells_the_time": "x_clock",
    "inputs_are_finite_numbers": "x_huge",
    "no_forbidden_input": "x_length_of_stay",
    "labels_match_episodes": "label",
    "hours_are_covered": "lag1",
    "episodes_have_values": "no value",
}
GATES = [gate.name for suite in gates.read_suites().values() for gate in suite]


@pytest.fixture(scope="module")
def damaged(honest, tmp_path_factory):
    folder = shutil.copytree(honest.folder, tmp_path_factory.mktemp("damaged") / "site")
    site = replace(honest, folder=folder)
    (folder / "checks.json").unlink()
    with connect(site.warehouse, read_only=False) as warehouse:
        warehouse.execute(DAMAGE_TO_WAREHOUSE)
    for task, query in DAMAGE_TO_FEATURES.items():
        rewrite(site.features(task), query)
    with pytest.raises(CheckError):
        check_site(site)
    return recorded_results(site)


@pytest.mark.parametrize("gate", GATES)
def test_a_gate_fails_on_its_fault_and_not_without(gate, damaged, honest):
    def finds_it(results):
        failed = [one for one in results if one.check.name == gate and one.status == "failed"]
        assert not any("did not run" in result.detail for result in failed)
        return any(NAMED[gate] in result.detail for result in failed)

    assert finds_it(damaged)
    assert gate == "both_classes_in_each_split" or not finds_it(recorded_results(honest))


def judged(suite, folder, monkeypatch):
    (folder / "ours.yml").write_text(
        "- {name: ours, severity: error, reason: Ours., " + suite + "}"
    )
    monkeypatch.setattr(gates, "SUITES", folder)
    [finding] = gates.run_queries(gates.read_suites(), connect(), None)
    return gates.judge(finding)


@pytest.mark.parametrize(
    ("suite", "status", "detail"),
    [
        ("query: select 0 as violations", "passed", ""),
        ("query: select 0 as violations where false", "nothing to check", ""),
        ("query: \"select 'map' as subject, 3 as violations\"", "failed", "map (fewer than 10)"),
        ("query: select null::int as violations", "failed", ""),
        ("query: select 0 as misspelt", "failed", "could not be evaluated"),
        ("query: from nowhere", "failed", "nowhere does not exist"),
        ("query: select 1 as a, expect: expect_nonsense", "failed", "not valid"),
        (
            "query: select 5 as a, expect: expect_column_mean_to_be_between,"
            " kwargs: {column: a, max_value: 4}",
            "failed",
            "",
        ),
    ],
)
def test_a_gate_that_a_user_adds(suite, status, detail, tmp_path, monkeypatch):
    result = judged(suite, tmp_path, monkeypatch)
    assert result.status == status
    assert detail in result.detail


def test_a_query_that_fails_on_a_value_does_not_quote_it(tmp_path, monkeypatch):
    result = judged(
        "query: \"select x::int from (values (reverse('xuuQ'))) t(x)\"", tmp_path, monkeypatch
    )
    assert result.status == "failed"
    assert "Quux" not in result.detail


@pytest.mark.parametrize("suite", ["qurey: select 1", "query: select 1, tasks: [sepsis]", "["])
def test_a_malformed_suite_is_named(suite, tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"ours\.yml"):
        judged(suite, tmp_path, monkeypatch)


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans(), st.integers(1, 3)), max_size=30))
def test_separation_is_scikit_learns_auroc_in_the_better_direction(rows):
    ranks, is_positive, weights = map(
        np.array, zip(*rows, (0, True, 1), (1, False, 1), strict=True)
    )
    auroc = roc_auc_score(is_positive, ranks, sample_weight=weights)
    found = separation(ranks, is_positive, weights.astype(float), has_missing=False)
    assert found == pytest.approx(max(auroc, 1 - auroc))


@pytest.mark.parametrize(("positives", "persons"), [(3, 240), (5, 270), (19, 38)])
def test_a_thousand_inputs_of_noise_separate_no_small_site(positives, persons):
    database = connect()
    database.execute(
        f"""
        create table features as
        select
            range as person_id, range as stay_id, 0 as predicted_at, 30 as hours_since_admission,
            true as is_eligible, (range < {positives})::int as label
        from range({persons})
        """
    )
    inputs = [
        f"if(hash(person_id, {n}) % 3 > 0, hash({n}, person_id) % 999, null)" for n in range(1000)
    ]
    aurocs = screen(database, inputs, ["label"], {"label": "label"})["auroc"].drop_null()
    assert len(aurocs) == (1000 if positives >= 5 else 0)
    assert max(aurocs.to_pylist(), default=0) < 0.99


@pytest.mark.parametrize(("points", "correlation"), [(3, None), (30, pytest.approx(1))])
def test_copies_of_a_few_patients_do_not_make_an_input_tell_the_time(points, correlation):
    database = connect()
    database.execute(f"""
        create table features as
        select
            range as person_id, range as stay_id, 0 as predicted_at, true as is_eligible,
            0 as label, 30 + range % {points} as hours_since_admission
        from range(600)
    """)
    found = screen(database, ["2 * hours_since_admission"], ["label"], {})["time_correlation"]
    assert found.to_pylist() == [correlation]
