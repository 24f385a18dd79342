import re
from pathlib import Path

import pytest

from flows.study import load_study
from icufed.errors import InputError

ROOT = Path(__file__).parents[2]
STUDY = """\
task: sepsis_vitals
features: extended
seed: 7
sites:
  a: {source: physionet2019, input: setA}
  b: {source: physionet2019, input: setB}
arms:
  pooled: {model: xgboost, training: pooled}
"""
MIMIC_AND_EICU = STUDY.replace("physionet2019", "mimic_iv", 1).replace("physionet2019", "eicu")


@pytest.fixture
def load(tmp_path):
    def load_text(text, encoding="utf-8"):
        (tmp_path / "study.yml").write_bytes(text.encode(encoding))
        return load_study(tmp_path / "study.yml")

    return load_text


def rules(study):
    return [study.build_settings(site)["sepsis_definition"] for site in study.sites]


@pytest.mark.parametrize(
    "path", sorted((ROOT / "studies").glob("*.yml")), ids=lambda path: path.stem
)
def test_each_ready_study_loads_and_reads_from_the_data_folder(path):
    study = load_study(path)
    assert all((ROOT / "data").resolve() in site.input.parents for site in study.sites.values())


def test_the_example_in_the_manual_loads(load):
    manual = (ROOT / "docs" / "studies.md").read_text(encoding="utf-8")
    assert load(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1]).folds == 5


def test_inputs_are_relative_to_the_file_and_the_seed_reaches_the_splits(load, tmp_path):
    study = load("\ufeff" + STUDY.replace("\n", "\r\n"))
    assert study.sites["a"].input == tmp_path.resolve() / "setA"
    assert study.build_settings("a").items() >= {"features": "extended", "seed": 7}.items()


@pytest.mark.parametrize("folder", ["2019", "2019_01", "010", "2024-02-30", "~nobody-has-this"])
def test_names_and_folders_stay_as_typed(load, folder):
    study = load(STUDY.replace("  a:", "  no:").replace("  b:", "  007:").replace("setB", folder))
    assert list(study.sites) == ["no", "007"]
    assert study.sites["007"].input.name == folder


def test_a_sites_own_setting_overrides_the_studys(load):
    text = STUDY.replace("setB", "setB, settings: {lab_delay_hours: 3}")
    study = load(text + "settings: {lab_delay_hours: 2}")
    assert [study.build_settings(site)["lab_delay_hours"] for site in "ab"] == [2, 3]


def test_sites_share_the_rule_that_all_can_support_unless_a_mix_is_allowed(load):
    assert rules(load(MIMIC_AND_EICU)) == ["antibiotics_only", "antibiotics_only"]
    mixed = load(MIMIC_AND_EICU + "allow_mixed_sepsis_definitions: true")
    assert rules(mixed) == ["sepsis3", "antibiotics_only"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (STUDY.replace("sites:", "sits:"), "Unknown key 'sits'. Did you mean 'sites'?"),
        (STUDY.replace("input: setB", "inptu: setB"), "In sites.b: Unknown key 'inptu'. Did you"),
        (STUDY.replace("pooled}", "pooled, leaks: {icolos: true}}"), "Did you mean 'iculos'?"),
        (STUDY.replace("xgboost", "xgbost"), "In arms.pooled: Unknown model 'xgbost'. Did you"),
        (STUDY.replace("physionet2019", "physionet"), "Did you mean 'physionet2019'?"),
        (STUDY + "settings: {sofa_basline: zero}", "Did you mean 'sofa_baseline'?"),
        (STUDY + "sofa_baseline: zero", "'sofa_baseline' is a build setting"),
        (STUDY + "settings: {features: paper}", "given twice"),
        (STUDY + "horizon_hours: 5", "horizon_hours cannot be 5. Input should be 3, 6 or 12"),
        (STUDY + "evaluation: {alert_rate: 5}", "evaluation.alert_rate cannot be 5"),
        (STUDY.replace("sepsis_vitals", "weaning"), "physionet2019 lacks the data for weaning"),
        (STUDY.replace("task: sepsis_vitals\n", ""), "The key 'task' is missing"),
        (STUDY.replace("  b:", "  a:"), "Line 6 repeats 'a'"),
        (STUDY.replace("  b:", "  A:"), "one folder on some systems"),
        (STUDY.replace("  b:", "  ../b:"), "also names a folder"),
        (STUDY.replace("  pooled:", "  a/b:"), "also names a folder"),
        (STUDY.replace("physionet2019", "mimic_iv", 1), "sepsis3 at a, supplied at b"),
        (MIMIC_AND_EICU + "evaluation: {challenge_utility: true}", "needs PhysioNet 2019's label"),
        (STUDY + "format_version: 2\nnew_key: 1", "written for a later icufed"),
        (STUDY.replace("  a:", "\ta:"), "is not valid YAML"),
        (STUDY + "evaluation: {alert_rate: 0,05}", "Line 9 has a comma in a number"),
        (STUDY + "evaluation:\n  alert_rate: 0,05", "Line 10 has a comma in a number"),
        (STUDY + "Seed: 8", "Line 9 repeats 'seed'"),
        (
            STUDY.replace("pooled}", "pooled, params: {max_depth: [3,4]}}"),
            "arms.pooled.params.max_depth takes one value, not [3, 4]. To compare values, add an",
        ),
        ("", "must hold `key: value` pairs"),
    ],
)
def test_a_mistake_gets_one_clear_message(load, text, message):
    with pytest.raises(InputError, match=re.escape(message)) as raised:
        load(text)
    assert "study.yml" in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_missing_file_and_another_encoding_are_named(load, tmp_path):
    with pytest.raises(InputError, match="No such file"):
        load_study(tmp_path / "absent.yml")
    with pytest.raises(InputError, match="not UTF-8"):
        load(STUDY + "title: Hôpital", "cp1252")


TYPED = {
    "other letter case": STUDY.replace("xgboost", "XGBoost").replace("task: s", "Task: S"),
    "stray spaces and empty rows": STUDY.replace("\n", "  \n\n").replace(": ", " :  "),
    "no-break spaces": STUDY.replace(" ", "\xa0").replace(",\xa0", ", "),
    "a title": "# Sepsis; 1 May\n---\n" + STUDY,
    "a leading zero": STUDY + "horizon_hours: 06\nevaluation: {bootstrap_draws: 01000}",
    "a number in quotes": STUDY + 'horizon_hours: "6"',
    "a merged arm": STUDY.replace("{model: xgboost,", "{<<: {Model: xgboost},"),
}


@pytest.mark.parametrize("form", TYPED)
def test_a_file_as_people_type_it_is_the_clean_study(load, form):
    assert load(TYPED[form]) == load(STUDY)


def test_the_users_own_words_keep_their_case_and_are_no_template(load):
    text = STUDY.replace("  a:", "  Input:").replace("setA", '"St Jean\'s {{ é }} 1,5"')
    study = load(text + "title: 1,5 ICUs\nsettings: {time_zone: Europe/Paris}")
    assert study.sites["Input"].input.name == "St Jean's {{ é }} 1,5"
    assert (study.title, study.settings) == ("1,5 ICUs", {"time_zone": "Europe/Paris"})
