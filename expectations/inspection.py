"""Run the checks on a site's files as they are now."""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor

import duckdb

from expectations import gates
from expectations.cdm import count_violations
from expectations.features import Features
from expectations.lineage.proof import prove_lineage
from expectations.project import Project
from expectations.rebuild import prove_rebuild
from expectations.results import Check, Result
from expectations.session import prepare
from expectations.source_summary import summarise_source
from expectations.summary import Summary
from expectations.task_summary import Description
from icufed.database import connect
from icufed.errors import InputError
from icufed.site import Site

READABLE = Check(
    "features_are_readable",
    "conformance",
    "error",
    "A task's file must be Parquet, with the keys, labels and descriptors that its build gave it.",
)


def inspect(
    site: Site, rebuilt: Collection[str], progress: Callable[[str], None]
) -> tuple[list[Result], Summary]:
    """Run the default checks, and the rebuild proof for the tasks in `rebuilt`."""
    suites, results = gates.read_suites(), []
    descriptions: dict[str, Description] = {}
    # Unless a build has done so, Great Expectations is imported while DuckDB works.
    with ThreadPoolExecutor(1) as background, connect(site.warehouse) as warehouse:
        started = background.submit(gates.batches)
        prepare(warehouse, site)
        project = Project.read(site, warehouse)
        progress("checking the OMOP tables")
        try:
            count_violations(warehouse)
            summary = summarise_source(warehouse, project, site.source)
        except duckdb.Error as error:
            cause = gates.without_values(error)
            raise InputError(f"Cannot read {site.warehouse}: {cause} Build it again.") from error
        findings = list(gates.run_queries(suites, warehouse, None))
        for task in site.tasks:
            progress(f"checking {task}")
            try:
                features = Features.open(site, task, warehouse)
                features.profile(warehouse)
                descriptions[task] = Description.fetch(features, warehouse)
            except duckdb.Error as error:
                results.append(Result(READABLE, task, "failed", gates.without_values(error)))
            else:
                findings += gates.run_queries(suites, warehouse, task)
        started.result()
    progress("tracing the lineage of the inputs")
    columns = {task: one.features.columns for task, one in descriptions.items()}
    results += prove_lineage(project, site.source, columns)
    for task in [task for task in descriptions if task in rebuilt]:
        progress(f"rebuilding {task} without the future")
        results.append(prove_rebuild(site, project, task))
    results += map(gates.judge, findings)
    summary.tasks = {task: one.summarise() for task, one in descriptions.items()}
    return results, summary
