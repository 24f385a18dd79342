"""Build on the previous site's OMOP tables where only later layers differ, so that a change of
labels, features or tasks reads no source file."""

import hashlib
import json
import shutil
from collections.abc import Mapping

from dbt_project.runner import BUILD, run_dbt
from flows.terminal import Progress
from icufed.database import connect
from icufed.site import READING_SETTINGS, Setting, Site

# All the settings that staging and OMOP use. A test compares this with their SQL.
OMOP_SETTINGS = READING_SETTINGS | {"lab_delay_hours"}
_LATER_LAYERS = ("clinical", "features", "quality")


def omop_settings(settings: Mapping[str, Setting]) -> dict[str, Setting]:
    return {name: value for name, value in settings.items() if name in OMOP_SETTINGS}


def omop_fingerprint(site: Site, inputs: str) -> str:
    """Of what the OMOP tables were made from. It also changes if anyone writes to them."""
    status = site.warehouse.stat()
    return hashlib.sha256(f"{inputs} {status.st_size} {status.st_mtime_ns}".encode()).hexdigest()


def can_keep_omop(previous: Site, inputs: str) -> bool:
    files = previous.warehouse, previous.dbt_artifacts / "manifest.json"
    return all(file.exists() for file in files) and (
        previous.omop_fingerprint == omop_fingerprint(previous, inputs)
    )


def build_later_layers(previous: Site, draft: Site, progress: Progress) -> None:
    shutil.copyfile(previous.warehouse, draft.warehouse)
    with connect(draft.warehouse, read_only=False) as warehouse:
        for layer in _LATER_LAYERS:
            warehouse.execute(f"drop schema {layer} cascade")
    selected = [f"path:{folder}" for folder in (*_LATER_LAYERS, "data_tests")]
    run_dbt(draft, [*BUILD, "--select", *selected], progress=progress)
    # dbt compiles only what it runs, and the leakage proofs read every model's SQL.
    old, new = (
        json.loads((site.dbt_artifacts / "manifest.json").read_bytes())
        for site in (previous, draft)
    )
    for key, node in new["nodes"].items():
        if node.get("schema") not in _LATER_LAYERS and key in old["nodes"]:
            new["nodes"][key] = old["nodes"][key]
    (draft.dbt_artifacts / "manifest.json").write_text(json.dumps(new), encoding="utf-8")
