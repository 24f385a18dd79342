"""Turns the cohort's events into a source's items and units, with that source's bad habits.

dictionaries/<source>.csv lists the items. A canonical value is the written one x `factor` +
`offset`, divided by the patient's weight where `is_total` is set. An item's `role` is one of:

- `main`: a variable's items take turns, stay by stay.
- `odd`: the same, but never in clean files.
- `decoy`: a look-alike that is written beside some of the variable's rows, never in clean files.

dictionaries/codes.csv spells the values that a source holds as codes or text.
"""

from functools import cached_property

import numpy as np
import polars as pl

from synthetic.layouts.files import DICTIONARIES
from synthetic.simulation.cohort import Cohort

DECOY_SHARE = 0.1
ABSURD_SHARE = 0.0005
VENOUS_SHARE = 0.1
INTUBATED_VERBAL_SCORE = 0.0


class Scribe:
    def __init__(self, source: str, seed: int, *, is_clean: bool, monitor_minutes: int) -> None:
        self.is_clean = is_clean
        self.monitor_minutes = monitor_minutes
        self._source = source
        self._rng = np.random.default_rng([seed, *source.encode()])
        self._last_id = 0

    @cached_property
    def items(self) -> pl.DataFrame:
        items = pl.read_csv(DICTIONARIES / f"{self._source}.csv", infer_schema=False).with_columns(
            pl.col("factor").cast(pl.Float64).fill_null(1),
            pl.col("offset").cast(pl.Float64).fill_null(0),
            pl.col("is_total").is_not_null(),
        )
        return items.filter(role="main") if self.is_clean else items

    @cached_property
    def codes(self) -> pl.DataFrame:
        codes = pl.read_csv(DICTIONARIES / "codes.csv", schema_overrides={"score": pl.Float64})
        return codes.filter(source=self._source).drop("source")

    def chance(self, rows: pl.DataFrame, share: float) -> pl.Series:
        """Marks about that share of the rows for some flaw, and none in clean files."""
        return pl.Series(self._rng.random(rows.height) < (0 if self.is_clean else share))

    def some(self, rows: pl.DataFrame, share: float) -> pl.DataFrame:
        return rows.filter(self.chance(rows, share))

    def numbered(self, rows: pl.DataFrame, column: str) -> pl.DataFrame:
        """Add an id that no other row of any table or batch has."""
        first, self._last_id = self._last_id + 1, self._last_id + rows.height
        return rows.with_columns((pl.int_range(pl.len()) + first).alias(column))

    def itemised(self, events: pl.DataFrame) -> pl.DataFrame:
        """Events under the source's items and in its units, less those it has no item for."""
        is_decoy = pl.col("role") == "decoy"
        turns = self.items.filter(~is_decoy).with_columns(
            turn=pl.int_range(pl.len()).over("variable")
        )
        counts = dict(turns["variable"].value_counts().rows())
        turn = pl.col("stay") % pl.col("variable").replace_strict(counts, default=1)
        true = events.with_columns(turn=turn).join(
            turns, on=["variable", "turn"], maintain_order="left"
        )
        decoys = self.some(events, DECOY_SHARE).join(
            self.items.filter(is_decoy), on="variable", maintain_order="left_right"
        )
        rows = pl.concat([true.drop("turn"), decoys]).sort("stay", "minute", maintain_order=True)
        if "value" not in rows.columns:
            return rows
        total = pl.col("value") * pl.when("is_total").then("weight").otherwise(1)
        written = (total - pl.col("offset")) / pl.col("factor")
        return rows.with_columns(value=written.round_sig_figs(10 if self.is_clean else 4))

    def measurements(
        self,
        cohort: Cohort,
        *,
        missing_share: float,
        has_monitor_feed: bool = False,
        has_ventilator_feed: bool = False,
        has_venous_gases: bool = False,
    ) -> pl.DataFrame:
        """The itemised measurements, with `is_venous`, and `code` and `text` where they apply."""
        rows = cohort.measurements.with_columns(is_venous=False)
        if not self.is_clean:
            extras = [
                self._monitor_feed(rows) if has_monitor_feed else rows.clear(),
                self._ventilator_feed(rows) if has_ventilator_feed else rows.clear(),
                self._venous_gases(rows) if has_venous_gases else rows.clear(),
            ]
            rows = self._spoilt(pl.concat([rows, *extras]), missing_share)
        return self._coded(self.itemised(rows))

    def _monitor_feed(self, rows: pl.DataFrame) -> pl.DataFrame:
        feed = self._repeats(rows.filter(panel="vitals"), "stay", "variable")
        jitter = pl.Series(self._rng.integers(-1, 2, feed.height))
        value = pl.col("value") + jitter
        return feed.with_columns(
            value=pl.when(variable="spo2").then(value.clip(upper_bound=100)).otherwise(value)
        )

    def _ventilator_feed(self, rows: pl.DataFrame) -> pl.DataFrame:
        until_off = rows.filter(pl.col("variable").is_in(["peep", "airway"]))
        return self._repeats(until_off, "stay").filter(variable="peep")

    def _repeats(self, rows: pl.DataFrame, *series: str) -> pl.DataFrame:
        """Each row again at the monitor's pace, until the next of its series. None looks ahead."""
        pace = self.monitor_minutes
        following = pl.col("minute").shift(-1).over(series)
        repeats = repeated(rows, pl.col("minute") + pace, following, pace)
        return repeats.with_columns(stored_minute="minute")

    def _venous_gases(self, rows: pl.DataFrame) -> pl.DataFrame:
        draws = self.some(rows.filter(variable="pao2"), VENOUS_SHARE)
        gases = rows.filter(panel="gas").join(
            draws.select("stay", "minute"), on=["stay", "minute"], maintain_order="left"
        )
        venous = {"pao2": 38.0, "sao2": 68.0, "paco2": 47.0}
        return gases.with_columns(
            pl.col("minute", "stored_minute") + 3,
            value=pl.col("variable").replace_strict(venous, default=pl.col("value")),
            is_venous=True,
        )

    def _spoilt(self, rows: pl.DataFrame, missing_share: float) -> pl.DataFrame:
        """Lose some readings, and make a few vital signs absurd."""
        may_be_lost = pl.col("panel").is_in(["vitals", "temperature", "routine", "extended"])
        rows = rows.filter(~(may_be_lost & self.chance(rows, missing_share)))
        is_absurd = (pl.col("panel") == "vitals") & self.chance(rows, ABSURD_SHARE)
        return rows.with_columns(pl.col("value") * pl.when(is_absurd).then(100).otherwise(1))

    def _coded(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Spell coded values. A value that the source has no code for is not charted."""
        is_mute = (pl.col("variable") == "gcs_verbal") & pl.col("is_ventilated")
        score = pl.when(is_mute).then(INTUBATED_VERBAL_SCORE).otherwise("value")
        is_coded = pl.col("variable").is_in(self.codes["variable"].to_list())
        return (
            rows.with_columns(score=score)
            .join(self.codes, on=["variable", "score"], how="left", maintain_order="left")
            .filter(~is_coded | pl.col("text").is_not_null())
            .with_columns(pl.col("text").fill_null(as_text(pl.col("value"))))
        )


def repeated(
    rows: pl.DataFrame, first: pl.Expr, before: pl.Expr, step: pl.Expr | int
) -> pl.DataFrame:
    """Each row once for every `step` minutes from `first` up to, but not at, `before`."""
    return (
        rows.with_columns(minute=pl.int_ranges(first, before, step))
        .filter(pl.col("minute").list.len() > 0)
        .explode("minute")
    )


def doses(courses: pl.DataFrame) -> pl.DataFrame:
    """One row for each dose of the antibiotic courses."""
    return repeated(courses, pl.col("minute"), pl.col("end_minute") + 1, pl.col("every_minutes"))


def with_infusion_ends(segments: pl.DataFrame) -> pl.DataFrame:
    """Mark the stretches at one rate that start an infusion, and those that stop it."""
    drug = ("stay", "variable")
    return segments.with_columns(
        is_start=pl.col("minute").ne_missing(pl.col("end_minute").shift(1).over(drug)),
        is_stop=pl.col("end_minute").ne_missing(pl.col("minute").shift(-1).over(drug)),
    )


def clock(minute: str | pl.Expr) -> pl.Expr:
    """The date and time of a minute of the stay."""
    return pl.col("admitted_at") + pl.duration(minutes=minute)


def as_text(number: pl.Expr) -> pl.Expr:
    return number.cast(pl.String).str.strip_suffix(".0")
