"""Build one site: dbt, the checks, and publishing that leaves the previous site intact."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from uuid import uuid4

from dbt_project.loading.layout import locate
from dbt_project.runner import run_dbt
from dbt_project.settings import tasks_to_build, validated
from expectations.gate import check_site, is_checked
from flows.fingerprint import fingerprint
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
    progress: Callable[[str], None] = lambda _: None,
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
    digest = fingerprint(input, files, [source, settings, versions, is_synthetic])
    site = Site(out, source, tasks, settings, is_synthetic, digest, versions)
    with exclusive(out):
        if current := _built_already(site):
            progress("unchanged, so not built again")
            return current
        if site.warehouse.exists():
            connect(site.warehouse).close()  # another program may be writing to it
        with replacing(out, marker=WAREHOUSE) as folder:
            draft = replace(site, folder=folder)
            # The unit tests check our SQL, not the site's data.
            build = ["build", "--exclude-resource-type", "unit_test"]
            run_dbt(draft, build, input_folder=input, progress=progress)
            _keep_manifest_only(draft)
            draft.save()
            progress("checking")
            check_site(draft)
            for file in folder.rglob("*"):
                file.chmod(0o700 if file.is_dir() else 0o600)
    return site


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
    # What it was built from is unknown, so its fingerprint matches no other.
    site = Site(
        folder, source, tasks, validated(source, settings), is_synthetic, uuid4().hex, _versions()
    )
    run_dbt(site, ["compile"])
    _keep_manifest_only(site)
    site.save()
    return site


def _built_already(wanted: Site) -> Site | None:
    """The site in the folder, if it is built from the same things and has at least these tasks."""
    try:
        site = Site.open(wanted.folder)
    except InputError:
        return None
    is_same = site.fingerprint == wanted.fingerprint and set(wanted.tasks) <= set(site.tasks)
    return site if is_same and site.warehouse.exists() and is_checked(site) else None


def _keep_manifest_only(site: Site) -> None:
    for entry in site.dbt_artifacts.iterdir():
        if entry.is_dir():
            shutil.rmtree(entry)
        elif entry.name != "manifest.json":
            entry.unlink()


def _versions() -> dict[str, str]:
    packages = ("icufed", "dbt-core", "duckdb", "great-expectations")
    return {package: version(package) for package in packages}
