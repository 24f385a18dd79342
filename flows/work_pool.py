"""Build shards and sites on a Prefect work pool, whose workers share this machine's files.

A job and its error are files beside the site. The server learns only the job's folder and state.
"""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast
from uuid import UUID

from prefect import flow, get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.deployments.runner import RunnerDeployment
from prefect.states import Cancelling
from prefect.types.entrypoint import EntrypointType
from pydantic import BaseModel, TypeAdapter

from dbt_project.loading.layout import locate
from dbt_project.settings import tasks_to_build, validated
from flows.build import build_site
from flows.prefect_api import server_url
from flows.shards import Shard
from flows.terminal import Progress
from icufed.errors import CheckError, IcufedError, InputError, unknown_name
from icufed.site import Setting, Site

_JOB, _ERROR = "job.json", "error.txt"
_ERRORS = {error.__name__: error for error in (IcufedError, InputError, CheckError)}
_POLL_SECONDS = 1


class Build(BaseModel):
    """What `icufed build` was asked for. Its paths are absolute."""

    source: str
    input: Path
    out: Path
    tasks: list[str]
    settings: dict[str, Setting]
    shards: int = 1

    @property
    def name(self) -> str:
        return f"site {self.out.name}"

    @property
    def folder(self) -> Path:
        return self.out

    def fail_early(self) -> None:
        tasks_to_build(self.source, self.tasks)
        validated(self.source, self.settings)
        locate(self.source, self.input)

    def run(self, progress: Progress, pool: str | None = None) -> Site:
        """On a pool, the site is one job, or else each of its shards is."""
        asked = self.source, self.input, self.out, self.tasks, self.settings, progress, self.shards
        if pool is None:
            return build_site(*asked)
        self.fail_early()
        workers = WorkPool(pool)
        if self.shards > 1:
            return build_site(*asked, workers.run)
        workers.run([self], progress)
        return Site.open(self.out)


Job = Build | Shard


@flow(name="icufed-build", persist_result=False)
def run_job(folder: Path) -> None:
    job: Job = TypeAdapter(Job).validate_json((folder / _JOB).read_bytes())
    try:
        job.run(lambda _: None)
        return
    except Exception as error:
        kind = type(error).__name__
        (folder / _ERROR).write_text(f"{kind}\n{error}", encoding="utf-8")
    # Raised out here, since Prefect logs an error's causes, and they may quote a patient's row.
    raise IcufedError(f"The job failed with {kind}.")


class WorkPool:
    def __init__(self, name: str) -> None:
        server_url("A work pool")
        with get_client(sync_client=True) as client:
            pools = [pool.name for pool in client.read_work_pools()]
        if not pools:
            raise InputError(f"Prefect has no work pool. Run `prefect work-pool create {name}`.")
        if name not in pools:
            raise unknown_name("work pool", name, pools)
        self.name = name
        deployment = RunnerDeployment.from_flow(
            run_job, name, work_pool_name=name, entrypoint_type=EntrypointType.MODULE_PATH
        )
        self._deployment = cast(UUID, deployment.apply())

    def run(self, jobs: Sequence[Job], progress: Progress) -> None:
        """Wait for all. If one fails, or we are interrupted, the others are cancelled."""
        waiting: dict[UUID, tuple[Job, Path]] = {}
        with get_client(sync_client=True) as client, ExitStack() as cleanup:
            for job in jobs:
                job.folder.parent.mkdir(parents=True, exist_ok=True)
                scratch = TemporaryDirectory(prefix=".job-", dir=job.folder.parent)
                folder = Path(cleanup.enter_context(scratch))
                (folder / _JOB).write_text(job.model_dump_json(), encoding="utf-8")
                run = client.create_flow_run_from_deployment(
                    self._deployment, parameters={"folder": str(folder)}, name=job.name
                )
                waiting[run.id] = job, folder
                cleanup.callback(partial(_cancel, client, run.id))
            progress(f"waiting for the workers of {self.name}")
            while waiting:
                time.sleep(_POLL_SECONDS)
                for run in map(client.read_flow_run, list(waiting)):
                    if run.state and run.state.is_final():
                        job, folder = waiting.pop(run.id)
                        if not run.state.is_completed():
                            raise _failure(job, folder, run.state_name)
                        progress(f"{job.name} is built")


def _cancel(client: SyncPrefectClient, run: UUID) -> None:
    if (state := client.read_flow_run(run).state) and not state.is_final():
        client.set_flow_run_state(run, Cancelling())


def _failure(job: Job, folder: Path, state: str | None) -> IcufedError:
    if not (folder / _ERROR).exists():
        return IcufedError(
            f"The job for {job.name} ended as {state}: see its worker's log. A worker needs "
            f"icufed, and must see {folder.parent} at that path, as the same user."
        )
    kind, _, message = (folder / _ERROR).read_text(encoding="utf-8").partition("\n")
    return _ERRORS.get(kind, IcufedError)(f"In {job.name}: {message}")
