"""The JSON Schema of study files: the model's own, with the names that its validators know."""

import json

from dbt_project.settings import PROJECT, validated
from flows.study import StudyPlan
from modeling.arms import BASELINES
from modeling.federation import METHODS
from modeling.jobs import UNFEDERATED
from modeling.models import MODEL_NAMES


def study_schema() -> str:
    schema = StudyPlan.model_json_schema()
    study = schema["properties"]
    arm, site = (schema["$defs"][name]["properties"] for name in ("Arm", "SiteEntry"))
    arm["model"]["enum"] = sorted([*MODEL_NAMES, *BASELINES])
    arm["training"]["enum"] = [*sorted(["federated", *METHODS, *UNFEDERATED]), None]
    sources = sorted(file.parent.name for file in PROJECT.glob("staging/*/sources.yml"))
    site["source"]["enum"] = [*sources, None]
    for owner in (study, site):
        owner["settings"]["propertyNames"] = {"enum": list(validated("csv", {}))}
    study["sites"] = {"anyOf": [study["sites"], {"type": "array", "minItems": 1}]}
    about = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "icufed study",
        "description": "Which sites to build and which arms to compare.",
    }
    return json.dumps(schema | about, indent=2, sort_keys=True)
