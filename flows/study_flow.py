"""A study as a Prefect flow. It uses whichever Prefect server the caller has set."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from prefect import Task, flow, task
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import ThreadPoolTaskRunner

from flows import steps
from flows.outcome import Outcome
from flows.results_folder import results_folder
from flows.study import Study
from flows.terminal import Progress
from icufed.database import connect
from icufed.site import Site

_BYTES_PER_BUILD = 4 * 10**9


class StepError(Exception):
    """All that Prefect's server learns of a failure. Its cause may quote a patient's row."""


def run_steps(
    study: Study,
    out: Path,
    progress: Progress,
    *,
    skip_if_current: bool = False,
    is_deployed: bool = False,
) -> Outcome | None:
    """None if the run was skipped, as `out` holds the results of the same study and data."""
    paths = steps.result_paths(study), steps.prediction_paths(study)
    with results_folder(out, "run", *paths) as results:
        with ThreadPoolTaskRunner[Site](max_workers=_builds_at_once()) as runner:
            builds = {
                name: runner.submit(
                    _task(f"build {name}", partial(steps.build, study, name, out, progress)), {}
                )
                for name in study.sites
            }
            sites = {name: build.result() for name, build in builds.items()}
        if skip_if_current and results.holds_run(steps.identity(study, sites)):
            return None
        checks = run_task("check", lambda: steps.check(study, sites))
        if is_deployed:
            from flows.deployment.local import run_locally

            return run_task("federate", lambda: run_locally(study, sites, results, progress))
        training = run_task("train", lambda: steps.train(study, sites, results, progress))
        progress("Evaluating")
        evaluation = run_task("evaluate", lambda: steps.evaluate(study, sites, results))
        progress("Writing the report")
        found = checks, training, evaluation, results
        return run_task(
            "report", lambda: steps.report(study, sites, steps.describe(study, sites), *found)
        )


study_flow = flow(name="icufed-study", validate_parameters=False, persist_result=False)(run_steps)


def run_task[Value](name: str, step: Callable[[], Value]) -> Value:
    return cast(Callable[[], Value], _task(name, step))()


def _task[Value](name: str, step: Callable[[], Value]) -> Task[[], Value]:
    """Prefect gets no argument to inspect and stores no result. Builds have their own cache."""

    def run() -> Value:
        try:
            return step()
        except Exception as error:
            raise StepError(f"Step '{name}' failed with {type(error).__name__}.") from error

    return task(name=name, cache_policy=NO_CACHE, persist_result=False)(run)


def _builds_at_once() -> int:
    """As many as have cores and memory. DuckDB's defaults heed a container's limits."""
    with connect() as database:
        [(cores, memory)] = database.sql(
            "select current_setting('threads'), "
            "parse_formatted_bytes(current_setting('memory_limit'))"
        ).fetchall()
    return max(1, min(int(cores), int(memory) // _BYTES_PER_BUILD))
