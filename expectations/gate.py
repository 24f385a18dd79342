"""The gate between a built site and training."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from threading import Lock

from expectations import record, summary
from expectations.project import was_run
from expectations.record import Record, digest
from expectations.results import Result, refuse
from icufed.errors import CheckError, InputError
from icufed.publishing import private_draft
from icufed.site import Site

REPORT = "site_report.html"
# A study builds its sites in threads. Great Expectations and Matplotlib keep global state.
_ONE_AT_A_TIME = Lock()


def check_site(
    site: Site, *, deep: bool = False, progress: Callable[[str], None] = lambda _: None
) -> Record:
    """Run the checks and write their record, the summary and the report. Raise if one fails."""
    with _ONE_AT_A_TIME, _collecting_rarely():
        checked = _check(site, deep, progress)
    refuse("These checks failed:", (one for one in checked.results if one.stops_build))
    return checked


def load_checks() -> None:
    """Start the checks' libraries, which takes seconds, so that it can overlap other work."""
    with _ONE_AT_A_TIME, _collecting_rarely():
        from expectations.gates import batches

        batches()
        import_module("expectations.inspection")
        import_module("expectations.report")


def _check(site: Site, deep: bool, progress: Callable[[str], None]) -> Record:
    # Training imports this module too, and should not wait for sqlglot and pandas.
    from expectations.inspection import inspect
    from expectations.report import site_page

    digests = {task: digest(site.features(task)) for task in site.tasks}
    earlier = Record.read(site)
    built = earlier.built_digests if earlier else digests if was_run(site) else {}
    standing = {} if deep or not earlier else _standing_proofs(earlier, digests)
    # The lineage proof reads SQL. Only a rebuild shows that some other file follows from that SQL.
    rebuilt = [
        task
        for task in site.tasks
        if task not in standing and (deep or digests[task] != built.get(task))
    ]
    results, aggregates = inspect(site, rebuilt, progress)
    checked = Record(
        fingerprint=site.fingerprint,
        digests=digests,
        built_digests=built,
        results=[*results, *standing.values()],
    )
    _write(site.folder / record.FILE, checked.model_dump_json(indent=1) + "\n")
    _write(site.folder / summary.FILE, aggregates.model_dump_json() + "\n")
    progress("writing the site report")
    _write(site.folder / REPORT, site_page(site, checked.results, aggregates).to_html())
    return checked


def require_passed(site: Site, task: str) -> None:
    """Refuse features that are not fit for training."""
    features, checked = site.features(task), _recorded(site)
    if not checked.is_current(site, task):
        raise CheckError(
            f"The features in {features} have changed since their checks. Build the site again, "
            "or run `icufed check` on it."
        )
    refuse(
        f"The {task} features of {site.folder} may not be used, because of these checks:",
        (one for one in checked.results if one.stops_training and one.task in (None, task)),
    )


def is_checked(site: Site) -> bool:
    """Whether the site is as its build left it, so that building it again would change nothing."""
    try:
        checked = _recorded(site)
    except CheckError, InputError:
        return False
    return (
        all((site.folder / name).exists() for name in (summary.FILE, REPORT))
        and checked.digests == checked.built_digests
        and not any(result.stops_build for result in checked.results)
        and all(checked.is_current(site, task) for task in site.tasks)
    )


def recorded_results(site: Site) -> list[Result]:
    return _recorded(site).results


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    """Imports and SQL trees make many long-lived objects. This saves a fifth of a small check."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _write(file: Path, text: str) -> None:
    with private_draft(file) as draft:
        draft.write_text(text, encoding="utf-8")


def _recorded(site: Site) -> Record:
    if checked := Record.read(site):
        return checked
    raise CheckError(f"This build of {site.folder} has not been checked. Run `icufed check` on it.")


def _standing_proofs(earlier: Record, digests: dict[str, str]) -> dict[str, Result]:
    """A rebuild proof holds, passed or failed, for as long as its features do not change."""
    return {
        result.task: result
        for result in earlier.results
        if result.check.category == "rebuild"
        and result.status != "not verified"
        and result.task in digests
        and earlier.digests[result.task] == digests[result.task]
    }
