"""What is recorded of a site's checks, and what training makes of it."""

import json
import re
from dataclasses import replace

import pytest

from dbt_project.runner import run_dbt
from expectations import rebuild
from expectations.gate import check_site, is_checked, recorded_results, require_passed
from flows.build import open_site
from icufed.database import connect
from icufed.errors import CheckError, InputError
from tests.checks.damage import rewrite

WRITTEN = ["checks.json", "summary.json", "site_report.html"]


@pytest.fixture
def sofa_site(site, monkeypatch):
    monkeypatch.setattr(rebuild, "ROWS_PER_SITUATION", 3)
    return replace(site, tasks=["sepsis_sofa"])


def rebuilds(site):
    return [one.status for one in recorded_results(site) if one.check.category == "rebuild"]


def test_the_unmodified_project_may_be_trained_on(honest):
    for task in honest.tasks:
        require_passed(honest, task)
    assert is_checked(honest)
    lineage = [one for one in recorded_results(honest) if one.check.category == "lineage"]
    assert [result.status for result in lineage] == ["passed"] * 10
    assert rebuilds(honest) == []


def test_a_deep_check_adds_the_rebuild_proof_and_leaves_only_private_files(sofa_site):
    before = set(sofa_site.folder.iterdir())
    for name in WRITTEN:
        (sofa_site.folder / name).chmod(0o644)
    assert re.match(r"Checks: \d+ passed", str(check_site(sofa_site, deep=True)))
    assert rebuilds(sofa_site) == ["passed"]
    assert set(sofa_site.folder.iterdir()) == before
    assert {(sofa_site.folder / name).stat().st_mode & 0o777 for name in WRITTEN} == {0o600}


def test_changed_features_are_refused_and_checking_again_does_not_clear_them(sofa_site):
    later = "lead(x_map) over (partition by stay_id order by predicted_at)"
    rewrite(sofa_site.features("sepsis_sofa"), f"select * replace ({later} as x_map) from features")
    assert not is_checked(sofa_site)
    with pytest.raises(CheckError, match=r"sepsis_sofa\.parquet have changed since their checks"):
        require_passed(sofa_site, "sepsis_sofa")
    with pytest.raises(CheckError, match=r"rebuild_gives_same_inputs.*x_map changed"):
        check_site(sofa_site)
    with pytest.raises(CheckError, match="x_map changed"):
        require_passed(sofa_site, "sepsis_sofa")


def test_a_fault_in_one_task_does_not_bar_another(site):
    site = replace(site, tasks=["sepsis_sofa", "weaning"])
    site.features("weaning").write_text("not Parquet")
    with pytest.raises(CheckError, match=r"features_are_readable \(weaning\)"):
        check_site(site)
    require_passed(site, "sepsis_sofa")


def test_replicated_patients_are_built_once_but_not_trained_on(sofa_site):
    with connect(sofa_site.warehouse, read_only=False) as warehouse:
        warehouse.execute("""
            insert into clinical.icu_stay
            select * replace (-stay_id as stay_id, -person_id as person_id) from clinical.icu_stay;
            insert into clinical.sepsis_onset
            select * replace (-stay_id as stay_id) from clinical.sepsis_onset
        """)
    twins = "select * replace (-stay_id as stay_id, -person_id as person_id, 'test' as split)"
    rewrite(sofa_site.features("sepsis_sofa"), f"from features union all {twins} from features")
    (sofa_site.folder / "checks.json").unlink()
    assert "no_duplicated_patients (sepsis_sofa): blocks training" in str(check_site(sofa_site))
    assert is_checked(sofa_site)
    with pytest.raises(CheckError, match="no_duplicated_patients"):
        require_passed(sofa_site, "sepsis_sofa")


@pytest.mark.parametrize("rows", [0, 1])
def test_a_site_with_next_to_no_rows_passes_and_shows_no_figure(rows, site):
    site = replace(site, tasks=["sepsis_sofa", "weaning"])
    for task in site.tasks:
        rewrite(site.features(task), f"from features limit {rows}")
    (site.folder / "checks.json").unlink()
    assert not any(result.stops_training for result in check_site(site).results)
    assert (site.folder / "site_report.html").read_text().count("no figure is shown") == 2


@pytest.mark.parametrize("text", [None, "", "[]", '{"features": {}}'])
def test_a_site_without_a_readable_record_is_refused(text, site):
    record = site.folder / "checks.json"
    record.unlink() if text is None else record.write_text(text)
    assert not is_checked(site)
    with pytest.raises(CheckError, match="has not been checked"):
        require_passed(site, "weaning")


def test_the_record_of_another_build_does_not_count(honest):
    with pytest.raises(CheckError, match="has not been checked"):
        require_passed(replace(honest, fingerprint="another"), "weaning")


def test_a_record_of_a_later_format_is_refused(site):
    (site.folder / "checks.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(InputError, match="later icufed"):
        require_passed(site, "weaning")


@pytest.mark.slow
def test_a_site_of_dbt_alone_gets_the_rebuild_proof_unasked(honest, files, tmp_path):
    alone = replace(honest, folder=tmp_path, tasks=["weaning"])
    run_dbt(
        alone,
        ["build", "--exclude-resource-type", "unit_test"],
        input_folder=files,
        target=tmp_path / "target",
    )
    site = open_site(tmp_path)
    check_site(site)
    assert rebuilds(site) == ["passed"]
    require_passed(site, "weaning")
