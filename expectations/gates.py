"""The Great Expectations gates that suites/ declares.

DuckDB runs each gate's query, and Great Expectations judges the few rows that it returns. Of its
verdict we keep only which subjects failed, since the rest quotes values.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import yaml
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from dbt_project.settings import TASKS
from expectations.disclosure import count_text, rounded_count
from expectations.results import Check, Result, Severity, some_of
from icufed.errors import InputError, unknown_name

SUITES = Path(__file__).with_name("suites")


class Gate(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    severity: Severity
    reason: str
    tasks: list[str] = []
    """With none, it runs once for the site."""
    query: str
    expect: str = "expect_column_values_to_be_between"
    kwargs: dict[str, Any] = {"column": "violations", "max_value": 0}


@dataclass(frozen=True)
class Finding:
    """What a gate's query returned, or why it did not run."""

    gate: Gate
    check: Check
    task: str | None
    rows: pd.DataFrame | str


def read_suites() -> dict[str, list[Gate]]:
    """The gates of each category."""
    suites = {}
    for file in sorted(SUITES.glob("*.y*ml")):
        try:
            declared = yaml.load(file.read_bytes(), yaml.CSafeLoader)
            suites[file.stem] = TypeAdapter(list[Gate]).validate_python(declared or [])
        except (yaml.YAMLError, ValidationError) as error:
            raise InputError(f"{file} is not a list of gates. Correct it: {error}") from error
        for task in {task for gate in suites[file.stem] for task in gate.tasks} - set(TASKS):
            raise unknown_name(f"task in {file.name}", task, TASKS)
    return suites


def run_queries(
    suites: dict[str, list[Gate]], warehouse: duckdb.DuckDBPyConnection, task: str | None
) -> Iterator[Finding]:
    for category, gates in suites.items():
        for gate in gates:
            if task in gate.tasks if task else not gate.tasks:
                check = Check(gate.name, category, gate.severity, gate.reason)
                try:
                    yield Finding(gate, check, task, warehouse.execute(gate.query).df())
                except duckdb.Error as error:
                    yield Finding(gate, check, task, without_values(error))


def without_values(error: duckdb.Error) -> str:
    """Only an error that arises before any row is read is sure to quote none."""
    early = duckdb.BinderException, duckdb.CatalogException, duckdb.ParserException
    return str(error).splitlines()[0] if isinstance(error, early) else type(error).__name__


def judge(finding: Finding) -> Result:
    check, task, rows = finding.check, finding.task, finding.rows
    if isinstance(rows, str):
        return Result(check, task, "failed", f"its query did not run: {rows}")
    from great_expectations.exceptions import GreatExpectationsError
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    try:
        expectation = ExpectationConfiguration(
            finding.gate.expect, finding.gate.kwargs
        ).to_domain_obj()
    except (GreatExpectationsError, ValueError) as error:
        return Result(check, task, "failed", f"its expectation is not valid: {error}")
    column = finding.gate.kwargs.get("column")
    if rows.empty and column in rows:
        return Result(check, task, "nothing to check")
    if column == "violations" and column in rows and rows[column].isna().any():
        return Result(check, task, "failed", "its query gave null for a count of violations")
    batch = batches().get_batch({"dataframe": rows})
    verdict = batch.validate(expectation, result_format="COMPLETE")
    if verdict.exception_info.get("raised_exception") is not False:
        return Result(check, task, "failed", "its expectation could not be evaluated")
    if verdict.success:
        return Result(check, task, "passed")
    unexpected = rows.iloc[verdict.result.get("unexpected_index_list", [])]
    return Result(check, task, "failed", _named(unexpected))


@cache
def batches() -> Any:
    """Start Great Expectations, which takes seconds to import."""
    import great_expectations
    from great_expectations.data_context.types import base

    stores = base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False)
    config = base.DataContextConfig(store_backend_defaults=stores, analytics_enabled=False)
    context = great_expectations.get_context(config, mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    asset = context.data_sources.add_pandas("duckdb").add_dataframe_asset("query")
    return asset.add_batch_definition_whole_dataframe("rows")


def _named(unexpected: pd.DataFrame) -> str:
    if "subject" not in unexpected:
        return f"{count_text(rounded_count(len(unexpected)))} rows" if len(unexpected) else ""
    if "violations" not in unexpected:
        return some_of(list(map(str, unexpected["subject"])))
    pairs = zip(unexpected["subject"], unexpected["violations"], strict=True)
    return some_of([f"{subject} ({count_text(rounded_count(count))})" for subject, count in pairs])
