"""Run a study on this machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from dbt_project.loading.layout import locate
from flows.deployment.records import require_deployable
from flows.outcome import Outcome
from flows.prefect_server import private_server
from flows.steps import site_folder
from flows.study import Study
from flows.terminal import Progress
from icufed.errors import InputError
from modeling.devices import resolve_device


def run_study(
    study: Study,
    out: Path,
    progress: Progress = lambda _: None,
    *,
    is_deployed: bool = False,
    work_pool: str | None = None,
) -> Outcome:
    """Build, check, train, evaluate and report. `progress` may be called from several threads."""
    fail_early(study)
    if is_deployed:
        require_deployable(study)
    if study.fallback_rule:
        progress(f"Not every site has cultures, so all use the {study.fallback_rule} sepsis rule")
    progress("Starting Prefect")
    with private_server() if work_pool is None else _users_server(study, out, work_pool, progress):
        from flows.study_flow import StepError, study_flow

        try:
            return cast(Outcome, study_flow(study, out, progress, is_deployed=is_deployed))
        except StepError as failure:
            raise failure.__cause__ or failure from None


@contextmanager
def _users_server(study: Study, out: Path, pool: str, progress: Progress) -> Iterator[None]:
    """The pool builds the sites, which the study's flow then finds unchanged."""
    from prefect.settings import temporary_settings

    from flows.work_pool import Build, WorkPool

    builds = [
        Build(
            source=site.source,
            input=site.input.resolve(),
            out=site_folder(out, name).resolve(),
            tasks=[study.task],
            settings=study.build_settings(name),
        )
        for name, site in study.sites.items()
    ]
    WorkPool(pool).run(builds, progress)
    # Logs stay here, since an error may quote a patient's row.
    with temporary_settings({"logging.to_api.enabled": False}):
        yield


def fail_early(study: Study) -> None:
    """Find the mistakes that need no waiting."""
    for name, site in study.sites.items():
        try:
            locate(site.source, site.input)
        except InputError as error:
            raise InputError(f"Site {name}: {error}") from error
    if study.device == "cuda":
        resolve_device(study.device)
