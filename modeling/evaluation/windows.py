"""One arm's predictions at one site, as arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from modeling.evaluation.alerts import first_in_stay
from modeling.evaluation.histogram import Booleans, Floats, Integers

CLIENT = "client"
TIME_IN_UNIT = "hours_since_admission"
_NOT_RECORDED = "not recorded"
_MICROSECONDS_PER_HOUR = 3_600_000_000

# Numeric attributes are cut into bands, each named with the value at which it starts.
_BANDS: dict[str, dict[str, float]] = {
    "age_years": {"under 45": -np.inf, "45 to 64": 45, "65 to 79": 65, "80 and over": 80},
    TIME_IN_UNIT: {"under 24": -np.inf, "24 to 47": 24, "48 to 95": 48, "96 and over": 96},
}
ATTRIBUTES = (CLIENT, "care_unit", "sex", *_BANDS)


@dataclass(frozen=True)
class Windows:
    """Rows in order of stay, then time. Clusters, persons and stays are numbered from 0."""

    cluster: Integers
    person: Integers
    stay: Integers
    fold: Integers
    hours: Floats
    hours_to_onset: Floats
    """NaN throughout a stay that is never septic."""
    is_eligible: Booleans
    label: Booleans
    score: Floats

    @classmethod
    def of(cls, rows: pl.DataFrame, bootstrap_unit: str) -> Self:
        """`rows` are sorted by stay and time."""
        time = pl.col("predicted_at")
        columns = rows.select(
            person=pl.col("person_id").rank("dense").cast(pl.Int64) - 1,
            stay=pl.col("stay_id").rle_id().cast(pl.Int64),
            fold=pl.col("fold").cast(pl.Int64),
            hours=(time - time.min()).dt.total_microseconds(),
            hours_to_onset=(pl.col("onset_at") - time).dt.total_microseconds(),
            is_eligible="is_eligible",
            label=(pl.col("label") == 1).fill_null(False),
            score=pl.col("score").cast(pl.Float64),
        )
        arrays = {column.name: column.to_numpy() for column in columns}
        for name in ("hours", "hours_to_onset"):
            arrays[name] = arrays[name] / _MICROSECONDS_PER_HOUR
        return cls(cluster=arrays[bootstrap_unit], **arrays)

    def __getitem__(self, chosen: Booleans | Integers) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @cached_property
    def stay_starts(self) -> Integers:
        return first_in_stay(np.arange(len(self.stay)), self.stay)

    @cached_property
    def is_detectable(self) -> Booleans:
        """The rows of septic stays that have an eligible window."""
        has_eligible_window = np.bincount(self.stay, self.is_eligible) > 0
        return np.asarray(~np.isnan(self.hours_to_onset) & has_eligible_window[self.stay])


def subgroups(rows: pl.DataFrame, attribute: str) -> Iterator[tuple[str, Integers]]:
    """Each level of an attribute with its row numbers. A missing value is a level of its own."""
    level = _banded(attribute) if attribute in _BANDS else pl.col(attribute)
    groups = (
        rows.select(level=level, row=pl.int_range(pl.len()))
        .group_by("level")
        .agg("row")
        .sort("level", nulls_last=True)
    )
    for name, numbers in zip(groups["level"], groups["row"], strict=True):
        yield _NOT_RECORDED if name is None else name, numbers.to_numpy()


def _banded(attribute: str) -> pl.Expr:
    bands = _BANDS[attribute]
    value = pl.col(attribute).cast(pl.Float64).fill_nan(None)
    names = [pl.when(value >= start).then(pl.lit(name)) for name, start in reversed(bands.items())]
    return pl.coalesce(names).cast(pl.Enum(list(bands)))
