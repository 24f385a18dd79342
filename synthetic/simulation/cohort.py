"""The cohort as tables, a batch of stays at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from synthetic.simulation import treatment
from synthetic.simulation.grid import change_minute, runs
from synthetic.simulation.illness import draw_illness
from synthetic.simulation.measurements import measure
from synthetic.simulation.patients import draw_patients, with_calendar
from synthetic.simulation.traits import Traits

BATCH_STAYS = 250


@dataclass(frozen=True)
class Cohort:
    """One batch. `stay` counts from 0 across batches, and minutes run from that stay's admission.

    Event tables have `stay`, `minute` and `variable`, and repeat the stay's `person`,
    `admitted_at`, `minutes_since_first` and `weight`.
    """

    batch: int
    stays: pl.DataFrame
    """`onset_minute` is the simulated onset of sepsis, which a label can only approximate."""
    measurements: pl.DataFrame
    """Also says, under `airway` and `ventilator_mode`, that ventilation is on (1) or off (0)."""
    ventilation: pl.DataFrame
    infusions: pl.DataFrame
    antibiotics: pl.DataFrame
    cultures: pl.DataFrame


def simulate(stays: int, seed: int, *, is_clean: bool = False) -> Iterator[Cohort]:
    """Yield the first `stays` stays of the endless cohort that `seed` stands for.

    `is_clean` moves admissions to the whole hour, weights to the middle of their band and values
    off the SOFA cut-offs, so that every layout carries them without loss.
    """
    traits = Traits.draw(seed)
    for batch, first in enumerate(range(0, stays, BATCH_STAYS)):
        rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[batch]))
        patients, events = _simulate_batch(rng, traits, is_clean=is_clean)
        patients = patients.head(stays - first)
        context = patients.select("stay", "person", "admitted_at", "minutes_since_first", "weight")
        tables = {
            name: frame.join(context, on="stay", maintain_order="left")
            for name, frame in events.items()
        }
        renumbered = pl.col("stay", "person") + first
        yield Cohort(
            batch,
            patients.with_columns(renumbered),
            **{
                name: frame.with_columns(renumbered).sort("stay", "minute", maintain_order=True)
                for name, frame in tables.items()
            },
        )


def _simulate_batch(
    rng: np.random.Generator, traits: Traits, *, is_clean: bool
) -> tuple[pl.DataFrame, dict[str, pl.DataFrame]]:
    patients = draw_patients(rng, traits, BATCH_STAYS, is_clean=is_clean)
    illness = draw_illness(rng, traits, patients)
    patients = patients.with_columns(
        discharge_minute=pl.Series(change_minute(illness.hours)),
        dies_in_icu=pl.Series(illness.dies),
        onset_minute=pl.when(pl.Series(illness.is_septic)).then(
            pl.Series(change_minute(illness.infection_hour))
        ),
    )
    patients = with_calendar(rng, patients, is_clean=is_clean)
    ventilation = runs(illness.is_ventilated.astype(float))
    readings = measure(rng, traits, illness, patients)
    if is_clean:
        readings = readings.with_columns(_off_cutoffs())
    statements = _statements(patients, readings, ventilation)
    measurements = pl.concat([readings, statements], how="diagonal")
    hour = (measurements["minute"].to_numpy() // 60).clip(0, illness.peep.shape[1] - 1)
    is_ventilated = illness.is_ventilated[measurements["stay"].to_numpy(), hour]
    is_elective = (patients["admission_type"] == "elective").to_numpy()
    return patients, {
        "measurements": measurements.with_columns(is_ventilated=pl.Series(is_ventilated)),
        "ventilation": ventilation.with_columns(variable=pl.lit("ventilation")),
        "infusions": treatment.infusions(rng, illness),
        "antibiotics": treatment.antibiotics(rng, illness, is_elective),
        "cultures": treatment.cultures(rng, illness),
    }


def _statements(
    patients: pl.DataFrame, readings: pl.DataFrame, ventilation: pl.DataFrame
) -> pl.DataFrame:
    """Body size, whether ventilation is on, and a last pulse that dates the discharge."""

    def stated(rows: pl.DataFrame, variable: str, minute: pl.Expr, value: pl.Expr) -> pl.DataFrame:
        return rows.select(
            "stay",
            minute=minute.cast(pl.Int64),
            stored_minute=minute.cast(pl.Int64),
            panel=pl.lit("statement"),
            variable=pl.lit(variable),
            value=value,
        )

    start, end, on, off = pl.col("minute"), pl.col("end_minute"), pl.lit(1.0), pl.lit(0.0)
    last_pulse = (
        readings.filter(variable="heart_rate")
        .unique("stay", keep="last", maintain_order=True)
        .join(patients, on="stay", maintain_order="left")
    )
    return pl.concat(
        [
            stated(patients, "weight", pl.lit(0), pl.col("weight")),
            stated(patients, "height", pl.lit(0), pl.col("height")),
            stated(ventilation, "airway", start, on),
            stated(ventilation, "airway", end, off),
            stated(ventilation, "ventilator_mode", start, on),
            stated(readings.filter(variable="peep"), "ventilator_mode", start, on),
            stated(ventilation, "ventilator_mode", end, off),
            stated(last_pulse, "heart_rate", pl.col("discharge_minute"), pl.col("value")),
        ]
    )


def _off_cutoffs() -> pl.Expr:
    """Values moved so that no rounding in a change of unit can move a SOFA score."""
    variable, value = pl.col("variable"), pl.col("value")
    finer_than_charted = {
        "creatinine": 0.03,
        "bilirubin_total": 0.03,
        "pao2": 0.3,
        "platelets": 0.3,
        "urine_output": 0.013,
    }
    nudge = variable.replace_strict(finer_than_charted, default=0.0)
    # Monitors hold whole numbers only.
    return (value + nudge + ((variable == "map") & (value == 70))).round(3)
