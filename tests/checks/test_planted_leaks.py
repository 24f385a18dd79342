"""Leaks planted in copies of the dbt project, which are then built and checked."""

import shutil
from dataclasses import replace

import pytest

import omop_mappings
from dbt_project.runner import run_dbt
from dbt_project.settings import PROJECT
from expectations import rebuild
from expectations.gate import check_site, is_checked, recorded_results, require_passed
from icufed.errors import CheckError

LOOK_AHEAD, FORBIDDEN = "lineage_no_look_ahead", "lineage_no_forbidden_source"
COUNTER, COPIES = "lineage_no_time_counter", "lineage_row_for_row_copies"
REBUILD = "rebuild_gives_same_inputs"

STAY = "partition by stay_id order by ends_at"
# The inputs of a model that a user adds to sepsis_sofa, and the checks that must name each.
ADDED = {
    "x_next": (f"lead(map) over ({STAY})", LOOK_AHEAD, REBUILD),
    "x_filled_back": (
        f"first_value(creatinine ignore nulls) over ({STAY}"
        " rows between current row and 6 following)",
        LOOK_AHEAD,
        REBUILD,
    ),
    "x_centred": (
        f"avg(map) over ({STAY} rows between 2 preceding and 2 following)",
        LOOK_AHEAD,
        REBUILD,
    ),
    "x_stay_mean": ("avg(map) over (partition by stay_id)", LOOK_AHEAD, REBUILD),
    "x_imputed": ("coalesce(creatinine, avg(creatinine) over ())", LOOK_AHEAD, REBUILD),
    "x_duration": ("epoch(discharged_at - admitted_at)", FORBIDDEN, REBUILD),
    "x_frailty": ("died_at is not null", FORBIDDEN, REBUILD),
    "x_risk": (
        "coalesce(onset_at > ends_at and onset_at <= ends_at + interval 6 hour, false)",
        FORBIDDEN,
        REBUILD,
        "no_input_copies_a_label",
    ),
    "x_progress": ("epoch(ends_at - admitted_at)", COUNTER, "no_input_tells_the_time"),
    "x_iculos": ("0", "no_forbidden_input"),
    "x_honest": (f"map - lag(map) over ({STAY})",),
}
ADDED_COLUMNS = [f"cast({sql} as float) as {name}" for name, (sql, *_) in ADDED.items()]
ADDED_MODEL = f"""
    select stay_id, ends_at, {", ".join(ADDED_COLUMNS)}
    from {{{{ ref('stay_hour') }}}}
    left join {{{{ ref('known_hour') }}}} using (person_id, ends_at)
    left join {{{{ ref('icu_stay') }}}} using (stay_id)
    left join {{{{ ref('sepsis_onset') }}}} using (stay_id)
"""
# Changes to the project's models: the file, its old and new text, then a check and what it names.
BESIDE_THE_ADDED_MODEL = {
    "a pressor stopped early, in a step that the lineage proof trusts": (
        "staging/shared/drug_records.sql",
        "then ended_at",
        "then occurred_at + (ended_at - occurred_at) / 4",
        (REBUILD, "x_norepinephrine"),
    ),
}
IN_PLACE = {
    "a result used before it was stored": (
        "staging/shared/events.sql",
        "then greatest(stored_at, occurred_at)",
        "then occurred_at",
        ("results_wait_for_storage", "staging.events.available_at"),
        (REBUILD, "x_creatinine"),
    ),
    "a result filed under the hour of its draw": (
        "features/sepsis/known_hour.sql",
        "hour_end('available_at')",
        "hour_end('occurred_at')",
        (LOOK_AHEAD, "known_hour"),
    ),
    "a weight copied back": (
        "staging/shared/drug_doses.sql",
        "drugs.available_at >= weights.available_at",
        "drugs.available_at <= weights.available_at",
        (LOOK_AHEAD, "drug_doses (step rates) joins weights"),
    ),
    "SOFA on the clock of labels": (
        "features/sepsis/rule_score.sql",
        "sofa.clock = 'known'",
        "sofa.clock = 'event'",
        (LOOK_AHEAD, "rule_sofa"),
    ),
    "the new PEEP as an input": (
        "features/weaning/weaning_cell.sql",
        "measured.available_at < windows.predicted_at",
        "measured.available_at <= windows.predicted_at",
        ("inputs_known_in_time", "known_at"),
        (REBUILD, "x_peep_lag0"),
    ),
    "a shared patient": (
        "features/sepsis/sepsis_window.sql",
        "splits.split,",
        "if(hour(hours.ends_at) = 0, 'test', splits.split) as split,",
        ("persons_in_one_split", "person_id"),
    ),
    "a window after onset": (
        "features/sepsis/sepsis_window.sql",
        "hours.ends_at < stays.onset_at",
        "hours.ends_at < stays.onset_at + interval 2 hour",
        ("no_eligible_window_after_onset", "is_eligible"),
    ),
    "a label that includes the onset's own hour": (
        "features/sepsis/sepsis_window.sql",
        "stays.onset_at > hours.ends_at",
        "stays.onset_at >= hours.ends_at",
        ("labels_match_onset", "label_6h"),
    ),
    "the end of the stay in the given rows": (
        "clinical/stay_hour.sql",
        "ends_at >= first_hour_ends_at as is_in_icu",
        "ends_at >= first_hour_ends_at or stay_id in"
        " (select stay_id from {{ ref('icu_stay') }} where died_at is not null) as is_in_icu",
        ("hours_are_a_plain_grid", "is_in_icu"),
    ),
    "the unit of discharge": (
        "staging/mimic_iv/source_stays.sql",
        "icustays.first_careunit as",
        "if(icustays.outtime > icustays.intime + interval 9 day, 'SICU', 'MICU') as",
        (COPIES, "stays.care_unit"),
    ),
    "values smoothed in staging": (
        "staging/mimic_iv/source_events.sql",
        "        value as number",
        "        avg(value) over (partition by stay_id, itemid) as number",
        (COPIES, "source_events (step outputs)"),
    ),
}


def copy_of_project(folder, changes):
    ignored = shutil.ignore_patterns("__pycache__", "target", "logs")
    shutil.copytree(omop_mappings.__path__[0], folder / "omop_mappings", ignore=ignored)
    project = shutil.copytree(PROJECT, folder / "dbt_project", ignore=ignored)
    for file, old, new, *_ in changes:
        text = (project / file).read_text()
        assert text.count(old) == 1, (file, old)
        (project / file).write_text(text.replace(old, new))
    return project


def refused_site(project, honest, files, tasks):
    site = replace(honest, folder=project.parent / "site", tasks=tasks)
    site.folder.mkdir()
    build = ["build", "--resource-type", "seed", "--resource-type", "model"]
    run_dbt(site, build, input_folder=files, project=project)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(CheckError) as refusal:
        patch.setattr(rebuild, "ROWS_PER_SITUATION", 20)
        patch.setattr("expectations.results.NAMES_SHOWN", 50)
        check_site(site, deep=True)
    return site, str(refusal.value)


@pytest.fixture(scope="module")
def with_added_model(honest, files, tmp_path_factory):
    project = copy_of_project(tmp_path_factory.mktemp("added"), BESIDE_THE_ADDED_MODEL.values())
    (project / "features/sepsis/added.sql").write_text(ADDED_MODEL)
    task = project / "features/sepsis/sepsis_sofa.sql"
    task.write_text(f"""
        select task.*, added.* exclude (stay_id, ends_at)
        from ({task.read_text()}) as task
        left join {{{{ ref('added') }}}} as added
            on task.stay_id = added.stay_id and task.predicted_at = added.ends_at
    """)
    return refused_site(project, honest, files, ["sepsis_sofa"])


@pytest.fixture(scope="module")
def changed_in_place(honest, files, tmp_path_factory):
    project = copy_of_project(tmp_path_factory.mktemp("changed"), IN_PLACE.values())
    return refused_site(project, honest, files, ["sepsis_sofa", "weaning"])


def checks_that_name(text, refused):
    site, message = refused
    results = [one for one in recorded_results(site) if one.stops_build and text in one.detail]
    assert all(str(result) in message for result in results)
    return {result.check.name for result in results}


@pytest.mark.parametrize("column", [name for name in ADDED if name != "x_honest"])
def test_a_leak_in_an_added_model_is_named(column, with_added_model):
    assert set(ADDED[column][1:]) <= checks_that_name(column, with_added_model)


def test_the_lineage_proof_names_the_added_model(with_added_model):
    assert checks_that_name("x_next: added looks forward", with_added_model) == {LOOK_AHEAD}


@pytest.mark.parametrize("column", ["x_honest", "x_platelets", "rule_news"])
def test_the_honest_columns_beside_them_are_not_blamed(column, with_added_model):
    assert checks_that_name(column, with_added_model) == set()


@pytest.mark.parametrize("leak", BESIDE_THE_ADDED_MODEL)
def test_the_rebuild_proof_tests_what_lineage_trusts(leak, with_added_model):
    check, named = BESIDE_THE_ADDED_MODEL[leak][3]
    assert checks_that_name(named, with_added_model) == {check}


@pytest.mark.parametrize("leak", IN_PLACE)
def test_a_leak_in_a_changed_model_is_named(leak, changed_in_place):
    for check, named in IN_PLACE[leak][3:]:
        assert check in checks_that_name(named, changed_in_place)


def test_a_leaky_site_is_neither_trained_on_nor_reused(with_added_model):
    site, _ = with_added_model
    assert not is_checked(site)
    with pytest.raises(CheckError, match="x_stay_mean"):
        require_passed(site, "sepsis_sofa")


def test_a_check_without_deep_does_not_clear_a_failed_rebuild(with_added_model):
    with pytest.raises(CheckError, match=f"{REBUILD}.*x_norepinephrine"):
        check_site(with_added_model[0])
