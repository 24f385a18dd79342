"""Run dbt on a site folder, in a process of its own, and turn its failures into plain messages."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from dbt_project.settings import PROJECT
from icufed.errors import IcufedError, InputError
from icufed.site import Site

# `icufed build` passes the folder in the environment, where dbt does not treat it as a template.
INPUT_VARIABLE = "ICUFED_INPUT"
# dbt makes millions of long-lived objects, and collecting less often saves a seventh of its time.
START_DBT = "import gc; gc.set_threshold(200_000); from dbt.cli.main import cli; cli()"
# The unit tests check our SQL, not a site's data.
BUILD = ("build", "--exclude-resource-type", "unit_test")
# What the loader raises, and what the SQL's `refuse` macro does.
MESSAGE_FOR_USER = re.compile(r"(?:errors\.InputError|Invalid Input Error: icufed): (.+)")


def run_dbt(
    site: Site,
    command: Sequence[str],
    *,
    input_folder: Path | None = None,
    variables: Mapping[str, object] = {},
    target: Path | None = None,
    project: Path = PROJECT,
    progress: Callable[[str], None] = lambda _: None,
) -> None:
    """Run a dbt command with the site's settings. Its artifacts go to `target`, or the site's."""
    variables = {
        "source": site.source,
        "tasks": site.tasks,
        "site": ".",
        **site.settings,
        **variables,
    }
    folder = input_folder.resolve() if input_folder else ""
    errors = []
    with (
        TemporaryDirectory() as logs,
        subprocess.Popen(
            [
                *(sys.executable, "-P", "-c", START_DBT, *command),
                *("--project-dir", project, "--profiles-dir", project),
                *("--target-path", (target or site.dbt_artifacts).resolve()),
                *("--log-path", logs, "--log-level-file", "none", "--log-format", "json"),
                *("--vars", json.dumps(variables), "--no-use-colors", "--no-partial-parse"),
            ],
            cwd=site.folder,
            env=_environment() | {INPUT_VARIABLE: str(folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ) as dbt,
    ):
        for line in dbt.stdout or ():
            if not line.startswith("{"):
                errors.append(line.rstrip())
                continue
            event = json.loads(line)
            if event["info"]["name"] == "LogStartLine":
                step = event["data"]
                progress(f"{step['node_info']['node_name']} ({step['index']} of {step['total']})")
            elif event["info"]["level"] == "error":
                errors.append(event["info"]["msg"])
    if dbt.returncode:
        output = "\n".join(errors)
        if found := MESSAGE_FOR_USER.findall(output):
            raise InputError(found[-1])
        raise IcufedError(f"dbt {command[0]} failed (exit status {dbt.returncode}):\n{output}")


def _environment() -> dict[str, str]:
    """Ours, less the DBT_ variables that the user has set for other dbt projects."""
    return {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
