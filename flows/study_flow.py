"""A study as a Prefect flow. It uses whichever Prefect server the caller has set."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from prefect import Task, flow, task
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import ThreadPoolTaskRunner

from flows import steps
from flows.outcome import Outcome
from flows.results_folder import results_folder
from flows.study import Study
from icufed.database import connect

Value = TypeVar("Value")

_BYTES_PER_BUILD = 3 * 10**9


@flow(name="icufed-study", validate_parameters=False, persist_result=False)
def study_flow(study: Study, out: Path, progress: steps.Progress) -> Outcome:
    paths = steps.result_paths(study), steps.prediction_paths(study)
    with results_folder(out, "run", *paths) as results:
        with ThreadPoolTaskRunner(max_workers=_builds_at_once()) as runner:
            builds = {
                name: runner.submit(
                    _task(f"build {name}", partial(steps.build, study, name, out, progress)), {}
                )
                for name in study.sites
            }
            sites = {name: build.result() for name, build in builds.items()}
        _task("check", lambda: steps.check(study, sites))()
        training = _task("train", lambda: steps.train(study, sites, results, progress))()
        progress("Evaluating")
        evaluation = _task("evaluate", lambda: steps.evaluate(study, sites, results))()
        progress("Writing the report")
        return _task("report", lambda: steps.report(study, sites, training, evaluation, results))()


def _task(name: str, step: Callable[[], Value]) -> Task[[], Value]:
    """Prefect gets no argument to inspect and stores no result. Builds have their own cache."""
    return task(lambda: step(), name=name, cache_policy=NO_CACHE, persist_result=False)


def _builds_at_once() -> int:
    """As many as have a core and memory each. DuckDB's defaults heed a container's limits."""
    with connect() as database:
        [(cores, memory)] = database.sql(
            "select current_setting('threads'), "
            "parse_formatted_bytes(current_setting('memory_limit'))"
        ).fetchall()
    return max(1, min(int(cores), int(memory) // _BYTES_PER_BUILD))
