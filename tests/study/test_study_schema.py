import json
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from flows.study_schema import study_schema

ROOT = Path(__file__).parents[2]
SHIPPED = (ROOT / "studies" / "schema.json").read_text(encoding="utf-8")
EDITOR = Draft202012Validator(json.loads(SHIPPED))
STUDIES = sorted([*ROOT.glob("studies/*.yml"), *ROOT.glob("flows/demo_studies/*.yml")])


def faults(text):
    return [fault.message for fault in EDITOR.iter_errors(yaml.safe_load(text))]


def test_the_shipped_schema_is_valid_and_current():
    Draft202012Validator.check_schema(EDITOR.schema)
    assert study_schema() + "\n" == SHIPPED, "run: icufed schema > studies/schema.json"


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.stem)
def test_each_ready_study_validates(path):
    assert faults(path.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize("page", ["studies.md", "federation.md"])
def test_the_manuals_studies_validate(page):
    manual = (ROOT / "docs" / page).read_text(encoding="utf-8")
    assert faults(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1]) == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("horizon_hours: 6", "horizon_huors: 6"),
        ("horizon_hours: 6", "horizon_hours: 5"),
        ("horizon_hours: 6", "settings: {sofa_basline: zero}"),
        ("source: physionet2019", "source: physionet"),
        ("model: xgboost", "model: xgbost"),
        ("training: pooled", "training: poled"),
        ("training: pooled", "training: pooled, params: {max_depth: [3, 4]}"),
        ("task: sepsis_vitals", ""),
    ],
)
def test_an_editor_would_mark_a_mistake(right, wrong):
    study = (ROOT / "studies" / "physionet2019.yml").read_text(encoding="utf-8")
    assert faults(study.replace(right, wrong))
