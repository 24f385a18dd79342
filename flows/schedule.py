"""Serve a study, or one site's build, as a cron deployment on the user's Prefect server.

The server learns when a run starts, which step failed, and the summary. It sends no parameter, so
it cannot choose what is read or written.
"""

import sys
from pathlib import Path
from zoneinfo import available_timezones

from prefect import flow
from prefect.artifacts import create_table_artifact
from prefect.schedules import Cron
from prefect.settings import get_current_settings, temporary_settings
from pydantic import BaseModel
from slugify import slugify

from expectations.gate import recorded_results
from flows.prefect_api import server_url
from flows.run import fail_early
from flows.study import load_study
from flows.study_flow import StepError, run_steps, run_task
from flows.terminal import Progress, progress
from flows.work_pool import Build
from icufed.errors import InputError, unknown_name

_RETRY_DELAY_SECONDS = 60


class ScheduledStudy(BaseModel):
    study: Path
    out: Path

    def fail_early(self) -> None:
        fail_early(load_study(self.study))

    def run(self, show: Progress) -> list[dict[str, str]]:
        # The file is read for each run, so that an edit needs no restart.
        study = run_task("read the study", lambda: load_study(self.study))
        outcome = run_steps(study, self.out, show, skip_if_current=True)
        if outcome is None:
            return [{"Result": "Nothing has changed, so nothing was trained."}]
        _log(str(outcome))
        header, *rows = outcome.table
        remarks = [{header[0]: remark} for remark in (outcome.finding, *outcome.notices)]
        table = [dict(zip(header, row, strict=True)) for row in rows]
        return [dict.fromkeys(header, "") | row for row in table + remarks]


class ScheduledBuild(BaseModel):
    build: Build
    work_pool: str | None

    @property
    def out(self) -> Path:
        return self.build.out

    def fail_early(self) -> None:
        self.build.fail_early()

    def run(self, show: Progress) -> list[dict[str, str]]:
        site = run_task("build", lambda: self.build.run(show, self.work_pool))
        return [
            {"Check": result.check.name, "Task": result.task or "", "Result": result.verdict}
            for result in recorded_results(site)
        ]


Job = ScheduledStudy | ScheduledBuild


def serve(job: Job, cron: str, time_zone: str, retries: int) -> None:
    """Run the job on its schedule, one run at a time, until interrupted."""
    if time_zone not in available_timezones():
        raise unknown_name("time zone", time_zone, sorted(available_timezones()))
    try:
        schedule = Cron(cron, timezone=time_zone)
    except ValueError as error:
        raise InputError(
            f"'{cron}' is not a cron expression. For 03:00 every day, use '0 3 * * *'."
        ) from error
    job.fail_early()
    url = server_url("A schedule")
    # None leaves it to the user's own Prefect setting.
    has_setting = get_current_settings().flows.default_retry_delay_seconds
    delay = None if has_setting else _RETRY_DELAY_SECONDS

    @flow(name="icufed", retries=retries, retry_delay_seconds=delay, persist_result=False)
    def scheduled() -> None:
        _run(job)

    _log(f"Serving icufed/{_name(job)} on {url}, at '{cron}' ({time_zone}). Ctrl+C stops.")
    # Logs stay here, since an error may quote a patient's row.
    with temporary_settings({"logging.to_api.enabled": False}):
        scheduled.serve(
            _name(job), schedule=schedule, limit=1, global_limit=1, print_starting_message=False
        )


def _run(job: Job) -> None:
    try:
        with progress() as show:
            summary = job.run(show)
    except StepError as error:
        _log(f"Error: {error.__cause__}")
        raise
    create_table_artifact(summary, key=f"icufed-{_name(job)}", description="Summary")


def _name(job: Job) -> str:
    return slugify(job.out.name) or "site"


def _log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
