"""Build one site: dbt, the checks, and publishing that leaves the previous site intact."""

import hashlib
import json
import shutil
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from dbt_project.loading.layout import locate
from dbt_project.runner import BUILD, run_dbt
from dbt_project.settings import TASKS, tasks_to_build, validated
from expectations.gate import check_site, is_checked, load_checks
from flows.fingerprint import fingerprint
from flows.kept_omop import build_later_layers, can_keep_omop, omop_fingerprint, omop_settings
from flows.shards import RunShards, build_in_shards, one_by_one
from flows.terminal import Progress
from icufed.database import connect
from icufed.errors import InputError
from icufed.publishing import exclusive, replacing
from icufed.site import (
    MANIFEST,
    SYNTHETIC_MARKER,
    WAREHOUSE,
    Setting,
    Site,
    lie_in_synthetic_data,
)


def build_site(
    source: str,
    input: Path,
    out: Path,
    tasks: Sequence[str] = (),
    settings: Mapping[str, Setting] = {},
    progress: Progress = lambda _: None,
    shards: int = 1,
    run_shards: RunShards = one_by_one,
) -> Site:
    tasks, settings, versions = (
        tasks_to_build(source, tasks),
        validated(source, settings),
        _versions(),
    )
    progress("reading the files")
    files = [file for _, found in locate(source, input) for file in found]
    if out.resolve() in (input.resolve(), *input.resolve().parents):
        raise InputError(f"The input {input} lies in the site folder {out}. Keep the two apart.")
    is_synthetic = lie_in_synthetic_data({file.parent for file in files})
    inputs = fingerprint(input, files, [source, omop_settings(settings), versions, is_synthetic])
    digest = hashlib.sha256(json.dumps([inputs, settings], sort_keys=True).encode()).hexdigest()
    site = Site(out, source, tasks, settings, is_synthetic, digest, versions)
    with exclusive(out):
        previous = _previous(out)
        if previous and _serves_as(previous, site):
            progress("unchanged, so not built again")
            return previous
        if site.warehouse.exists():
            connect(site.warehouse).close()  # another program may be writing to it
        with replacing(out, marker=WAREHOUSE) as folder, ThreadPoolExecutor(1) as background:
            background.submit(load_checks)
            draft = replace(site, folder=folder)
            if previous and can_keep_omop(previous, inputs):
                progress("the files are unchanged, so OMOP is kept")
                build_later_layers(previous, draft, progress)
            elif shards > 1:
                build_in_shards(draft, input, shards, run_shards, progress)
            else:
                run_dbt(draft, BUILD, input_folder=input, progress=progress)
            _tidy_artifacts(draft)
            draft = replace(draft, omop_fingerprint=omop_fingerprint(draft, inputs))
            draft.save()
            progress("checking")
            check_site(draft)
            _copy_users_features(out, folder)
            for file in folder.rglob("*"):
                file.chmod(0o700 if file.is_dir() else 0o600)
    return replace(draft, folder=out)


def open_site(folder: Path) -> Site:
    """Open a site, whether `icufed build` made it or `dbt build` alone."""
    if (folder / MANIFEST).exists() or not (folder / WAREHOUSE).exists():
        return Site.open(folder)
    with connect(folder / WAREHOUSE) as warehouse:
        is_finished = "from duckdb_tables() where table_name = 'build_settings'"
        if not warehouse.sql(is_finished).fetchall():
            raise InputError(f"The dbt build in {folder} did not finish. Run it again.")
        settings = dict(warehouse.sql("select name, value from quality.build_settings").fetchall())
    source, tasks = settings.pop("source"), settings.pop("tasks").split()
    is_synthetic = (folder / SYNTHETIC_MARKER).exists()
    site = Site(folder, source, tasks, validated(source, settings), is_synthetic, "", _versions())
    run_dbt(site, ["compile"])
    _tidy_artifacts(site)
    site.save()
    return site


def _previous(folder: Path) -> Site | None:
    try:
        return Site.open(folder)
    except InputError:
        return None


def _serves_as(built: Site, wanted: Site) -> bool:
    """Whether it is built from the same things, and has at least the wanted tasks."""
    is_same = built.fingerprint == wanted.fingerprint and set(wanted.tasks) <= set(built.tasks)
    return is_same and built.warehouse.exists() and is_checked(built)


def _copy_users_features(previous: Path, draft: Path) -> None:
    if (previous / "features").is_dir():
        ours = shutil.ignore_patterns(*(f"{task}.parquet" for task in TASKS))
        shutil.copytree(previous / "features", draft / "features", ignore=ours, dirs_exist_ok=True)


def _tidy_artifacts(site: Site) -> None:
    for entry in site.dbt_artifacts.iterdir():
        if entry.is_dir():
            shutil.rmtree(entry)
        elif entry.name not in ("manifest.json", "run_results.json"):
            entry.unlink()


def _versions() -> dict[str, str]:
    packages = ("icufed", "dbt-core", "duckdb", "great-expectations")
    return {package: version(package) for package in packages}
