import pytest

from dbt_project.settings import validated
from icufed.setting_roles import Role, role_of


def settings(task, role):
    return {name for name in validated("csv", {}) if role_of(name, task) is role}


@pytest.mark.parametrize("task", ["sepsis_vitals", "sepsis_sofa"])
def test_a_sepsis_task_depends_on_its_rule_its_rows_and_its_inputs(task):
    assert settings(task, Role.DEFINITION) == {"features", "missingness_indicators"}
    assert settings(task, Role.ROWS) == {"first_window_hour", "windows_per_stay", "stratify_splits"}
    assert {"sepsis_definition", "cultures", "sofa_baseline"} < settings(task, Role.SEPSIS_RULE)


def test_weaning_depends_on_no_sepsis_setting():
    assert settings("weaning", Role.SEPSIS_RULE) == set()
    assert settings("weaning", Role.ROWS) == {"stratify_splits"}
    assert {"features", "peep_min_fall"} < settings("weaning", Role.DEFINITION)
    assert {"seed", "time_zone", "missingness_indicators"} < settings("weaning", Role.NONE)
