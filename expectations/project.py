"""The dbt project as it was compiled for one site."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from duckdb import DuckDBPyConnection

from icufed.errors import InputError
from icufed.site import Site


@dataclass(frozen=True)
class Model:
    """A model, a seed or a source's table."""

    name: str
    schema: str
    table: str
    kind: str
    sql: str | None
    """None for all but SQL models."""
    materialization: str | None
    columns: list[str]


@dataclass(frozen=True)
class Project:
    models: Mapping[tuple[str, str], Model]
    """By schema and table."""
    functions: frozenset[str]
    """Those that were added to the warehouse, whose SQL the manifest does not show."""
    hooks: list[tuple[str, str]]
    """All SQL that runs beside the models' queries, each after the name of its owner."""

    @classmethod
    def read(cls, site: Site, warehouse: DuckDBPyConnection) -> Self:
        manifest = _manifest(site)
        listed = warehouse.sql("""
            select schema_name, table_name, list(lower(column_name) order by column_index)
            from duckdb_columns() where database_name = current_database() group by all
        """)
        columns = {(schema, table): names for schema, table, names in listed.fetchall()}
        models = [
            _model(node, columns)
            for node in (manifest["nodes"] | manifest["sources"]).values()
            if node["resource_type"] in ("model", "seed", "snapshot", "source")
        ]
        added = warehouse.sql(
            "select lower(function_name) from duckdb_functions()"
            " where not internal and database_name = current_database()"
        )
        return cls(
            {(model.schema, model.table): model for model in models},
            frozenset(name for (name,) in added.fetchall()),
            [(node["name"], sql) for node in manifest["nodes"].values() for sql in _hooks(node)],
        )

    def named(self, name: str) -> Model:
        for model in self.models.values():
            if model.name == name and model.kind == "model":
                return model
        raise InputError(f"The site's dbt manifest has no model {name}. Build the site again.")


def was_run(site: Site) -> bool:
    """Whether the manifest is that of the build, and not compiled after a `dbt build` alone."""
    return any(node.get("build_path") for node in _manifest(site)["nodes"].values())


def _manifest(site: Site) -> Any:
    file = site.dbt_artifacts / "manifest.json"
    try:
        return json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {file}. Build the site again.") from error


def _hooks(node: dict[str, Any]) -> list[str]:
    if node["resource_type"] == "operation":
        return [node["raw_code"]]
    config = node["config"]
    hooks = [hook["sql"] for hook in config.get("pre-hook", []) + config.get("post-hook", [])]
    return [*hooks, *filter(None, [config.get("sql_header")])]


def _model(node: dict[str, Any], columns: Mapping[tuple[str, str], list[str]]) -> Model:
    config, table = node["config"], node.get("alias") or node["identifier"]
    return Model(
        name=node["name"],
        schema=node["schema"].lower(),
        table=table.lower(),
        kind=node["resource_type"],
        sql=node.get("compiled_code") if node.get("language") == "sql" else None,
        materialization=config.get("materialized"),
        columns=columns.get((node["schema"], table), []),
    )
