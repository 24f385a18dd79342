import pytest

from dbt_project.settings import tasks_to_build, validated
from icufed.errors import InputError


def test_typed_text_becomes_typed_values():
    settings = validated("aumc", {"stratify_splits": "Yes", "seed": "7", "features": " Extended"})
    assert [settings[name] for name in ("stratify_splits", "seed", "features")] == [
        True,
        7,
        "extended",
    ]


def test_defaults_follow_the_source_and_the_definition():
    assert validated("eicu", {})["sepsis_definition"] == "antibiotics_only"
    assert validated("physionet2019", {})["lab_delay_hours"] == 0
    assert validated("mimic_iv", {"sepsis_definition": "mimic_code"})["cultures"] == "any"
    given = {"sepsis_definition": "mimic_code", "cultures": "blood"}
    assert validated("mimic_iv", given)["cultures"] == "blood"


@pytest.mark.parametrize(
    ("source", "settings", "message"),
    [
        ("mimic4", {}, "Did you mean 'mimic_iv'"),
        ("eicu", {"featurs": "paper"}, "Did you mean 'features'"),
        ("eicu", {"features": "papre"}, "Did you mean 'paper'"),
        ("eicu", {"seed": "1'); drop table x"}, "valid integer"),
        ("eicu", {"lab_delay_hours": "-1"}, "from 0 to 24"),
        ("eicu", {"weaning_variables": "peep, lactat"}, "Did you mean 'lactate'"),
        ("physionet2019", {"sepsis_definition": "sepsis3"}, "supplied label"),
    ],
)
def test_a_wrong_setting_is_named(source, settings, message):
    with pytest.raises(InputError, match=message):
        validated(source, settings)


def test_a_source_builds_the_tasks_that_it_supports():
    assert tasks_to_build("physionet2019") == ["sepsis_vitals"]
    assert tasks_to_build("eicu", ["weaning", "sepsis_sofa"]) == ["sepsis_sofa", "weaning"]
    with pytest.raises(InputError, match="lacks the data for weaning"):
        tasks_to_build("physionet2019", ["weaning"])
