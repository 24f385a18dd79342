"""Who is admitted, and when. A person has one hospital stay, with one or more ICU stays in it."""

from datetime import datetime

import numpy as np
import polars as pl

from synthetic.simulation.traits import CARE_UNITS, Traits

FIRST_ADMISSION = datetime(2015, 1, 1)
DAY_MINUTES = 24 * 60
READMISSION_SHARE = 0.06
WARD_DEATH_SHARE = 0.03
# The weights that both AmsterdamUMCdb's bands and HiRID's steps of 5 kg stand for.
BAND_WEIGHTS_KG = np.array([50.0, 65.0, 75.0, 85.0, 95.0, 105.0, 120.0])


def draw_patients(
    rng: np.random.Generator, traits: Traits, stays: int, *, is_clean: bool
) -> pl.DataFrame:
    """One row for each stay. A person is numbered after their first stay."""
    stay = np.arange(stays)
    person = np.maximum.accumulate(np.where(rng.random(stays) < READMISSION_SHARE, 0, stay))
    is_male = rng.random(stays) < 0.57
    age = rng.normal(traits.mean_age_years, 15, stays).clip(18, 97).astype(int)
    height = rng.normal(164 + 13 * is_male, 7).round()
    weight = (rng.lognormal(np.log(26.5), 0.17, stays) * (height / 100) ** 2).round(1)
    if is_clean:
        weight = BAND_WEIGHTS_KG[np.abs(weight[:, None] - BAND_WEIGHTS_KG).argmin(axis=1)]
    unit = rng.choice(CARE_UNITS, stays, p=traits.care_unit_shares)
    is_elective = rng.random(stays) < np.where(unit == "medical", 0.03, 0.35)
    unplanned = np.where(rng.random(stays) < 0.25, "urgent", "emergency")
    return pl.DataFrame(
        {
            "stay": stay,
            "person": person,
            "visit_number": stay - person + 1,
            "is_last_visit": np.append(person[1:] != person[:-1], True),
            "sex": np.where(is_male, "M", "F")[person],
            "age": age[person],
            "weight": weight[person],
            "height": height[person],
            "hospital": rng.integers(1, traits.hospitals + 1, stays)[person],
            "admission_type": np.where(is_elective, "elective", unplanned)[person],
            "care_unit": unit,
        }
    )


def with_calendar(rng: np.random.Generator, stays: pl.DataFrame, *, is_clean: bool) -> pl.DataFrame:
    """Date the stays, given `discharge_minute` and `dies_in_icu`.

    Five days or more on the ward follow each ICU stay, so no label looks from one into the next
    stay or a ward death, which some layouts could not show.
    """
    count = stays.height
    step = 60 if is_clean else 1
    ward_minutes = pl.lit(pl.Series(rng.integers(5 * DAY_MINUTES, 12 * DAY_MINUTES, count)))
    first_minute = pl.lit(pl.Series(rng.integers(0, 5 * 365 * DAY_MINUTES, count) // step * step))
    wait_minutes = pl.lit(pl.Series(rng.integers(90, 2 * DAY_MINUTES, count)))
    dies_on_ward = pl.lit(pl.Series(rng.random(count) < WARD_DEATH_SHARE))
    cycle = (
        pl.when("dies_in_icu")
        .then("discharge_minute")
        .otherwise((pl.col("discharge_minute") + ward_minutes) // step * step)
    )
    since_first = pl.col("minutes_since_first")
    return (
        stays.with_columns(
            cycle=cycle,
            first_minute=first_minute,
            wait=wait_minutes,
            dies=pl.col("dies_in_icu") | dies_on_ward,
        )
        .with_columns(
            pl.col("first_minute", "wait").first().over("person"),
            pl.col("dies").last().over("person"),
            minutes_since_first=pl.col("cycle").cum_sum().over("person") - pl.col("cycle"),
        )
        .with_columns(
            admitted_at=FIRST_ADMISSION + pl.duration(minutes=pl.col("first_minute") + since_first),
            hospital_admit_minute=-pl.col("wait") - since_first,
            hospital_discharge_minute=pl.col("cycle").sum().over("person") - since_first,
        )
        .with_columns(death_minute=pl.when("dies").then("hospital_discharge_minute"))
        .drop("cycle", "first_minute", "wait", "dies")
    )
