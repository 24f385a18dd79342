"""One task's Parquet file as it is now, and the small tables that describe it to the checks."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pyarrow as pa
from duckdb import DuckDBPyConnection

import omop_mappings
from expectations.screening import screen
from icufed.site import Site

_SERIES = re.compile(r"x_(.*?)(?:_lag(\d+))?", re.DOTALL)
_SOFA_ONLY_VARIABLES = ("gcs", "urine_ml_kg_h")


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def number(column: str) -> str:
    return f"try_cast({quoted(column)} as float)"


@dataclass(frozen=True)
class Input:
    name: str
    type: str
    variable: str | None
    """What it measures. None for a stay's fixed facts, and for summaries of history."""
    lag: int


@dataclass(frozen=True)
class Features:
    task: str
    columns: list[str]
    inputs: list[Input]

    @classmethod
    def open(cls, site: Site, task: str, warehouse: DuckDBPyConnection) -> Self:
        """Show the file as the view `features`."""
        warehouse.execute("set variable task = ?", [task])
        warehouse.execute(
            "set variable file = ?", [re.sub(r"[*?[]", r"[\g<0>]", str(site.features(task)))]
        )
        warehouse.execute("""
            create or replace temp view features as
            from read_parquet(getvariable('file'), hive_partitioning = false)
        """)
        file = warehouse.sql("from features")
        measured = {*omop_mappings.variables(), *_SOFA_ONLY_VARIABLES}
        inputs = [
            Input(name, str(kind), found[1] if found[1] in measured else None, int(found[2] or 0))
            for name, kind in zip(file.columns, file.types, strict=True)
            if (found := _SERIES.fullmatch(name))
        ]
        return cls(task, file.columns, inputs)

    @property
    def is_hourly(self) -> bool:
        return self.task != "weaning"

    @cached_property
    def cells(self) -> dict[str, list[Input]]:
        """Each variable's inputs, less those that only repeat an earlier row's."""
        cells = defaultdict(list)
        for one in self.inputs:
            if one.variable and not (self.is_hourly and one.lag):
                cells[one.variable].append(one)
        return dict(cells)

    def profile(self, warehouse: DuckDBPyConnection) -> None:
        """Make the tables `inputs`, `episodes` and `signatures`. docs/leakage.md describes them."""
        self._profile_inputs(warehouse)
        values = {
            variable: f"[{', '.join(number(one.name) for one in cells)}]"
            for variable, cells in self.cells.items()
        }
        cell_count = sum(map(len, self.cells.values()))
        if self.is_hourly:
            numbers = {variable: number(cells[0].name) for variable, cells in self.cells.items()}
            filled = [f"cast({value} is not null as integer)" for value in numbers.values()]
        else:
            numbers = {variable: f"list_avg({cells})" for variable, cells in values.items()}
            filled = [f"list_count({cells})" for cells in values.values()]
        named = "".join(f"{value} as {quoted(variable)}, " for variable, value in numbers.items())
        outcome = "onset_at" if self.is_hourly else "label"
        warehouse.execute(f"""
            create or replace temp view measured as
            select
                person_id, stay_id, predicted_at, split, is_eligible, age_years, sex, {outcome},
                {named} ({" + ".join(["0", *filled])}) / {max(cell_count, 1)} as completeness
            from features
        """)
        self._profile_episodes(warehouse)
        self._profile_signatures(warehouse, cell_count)

    def _profile_inputs(self, warehouse: DuckDBPyConnection) -> None:
        figures = [
            f"{function}({number(one.name)})"
            for one in self.inputs
            for function in ("count", "min", "max")
        ]
        query = f"select {', '.join(['count(*)', *figures])} from features"
        [(row_count, *found)] = warehouse.sql(query).fetchall()
        labels = [name for name in self.columns if re.fullmatch(r"label(_\d+h)?", name)]
        outcomes = {name: name for name in labels}
        if self.is_hourly:
            outcomes["being septic later"] = "onset_at is not null"
        table = {
            "input": pa.array([one.name for one in self.inputs], pa.string()),
            "type": pa.array([one.type for one in self.inputs], pa.string()),
            "variable": pa.array([one.variable for one in self.inputs], pa.string()),
            "lag": pa.array([one.lag for one in self.inputs], pa.int64()),
            "row_count": pa.array([row_count] * len(self.inputs), pa.int64()),
            "filled": pa.array(found[0::3], pa.int64()),
            "lowest": pa.array(found[1::3], pa.float32()),
            "highest": pa.array(found[2::3], pa.float32()),
        }
        screened = screen(warehouse, [number(one.name) for one in self.inputs], labels, outcomes)
        warehouse.register("inputs", pa.table(table | screened))

    def _profile_episodes(self, warehouse: DuckDBPyConnection) -> None:
        means = "".join(f"avg({name}) as {name}, " for name in map(quoted, self.cells))
        warehouse.execute(f"""
            create or replace temp table episodes as
            select
                person_id, stay_id, {means}
                bool_or({"onset_at is not null" if self.is_hourly else "label = 1"}) as is_positive,
                min(age_years) as age_years,
                min(sex) as sex,
                avg(completeness) as completeness
            from measured
            where is_eligible
            group by person_id, stay_id {"" if self.is_hourly else ", predicted_at"}
        """)

    def _profile_signatures(self, warehouse: DuckDBPyConnection, cell_count: int) -> None:
        """A stay's measurements, whatever its ids and dates, and how much they have to say."""
        values = ", ".join(["0", *map(quoted, self.cells)])
        warehouse.execute(f"""
            create or replace temp table signatures as
            select person_id, split, sum(content) as signature, sum(filled) as distinct_values
            from (
                select distinct
                    person_id, stay_id, split,
                    hash({values}) as content,
                    round(completeness * {cell_count}) as filled
                from measured
            )
            group by person_id, stay_id, split
        """)
