"""Made-up predictions, in the layout that training writes."""

import numpy as np
import polars as pl

START = np.datetime64("2021-03-01T08:00", "us")
HOUR = np.timedelta64(1, "h")


def predictions(persons=300, seed=0, skills=None, folds=None, septic_share=0.25, hours=(8, 40)):
    """Each arm's score is noise plus its skill times the nearness of onset."""
    generator = np.random.default_rng(seed)
    person_of_stay = np.append(np.arange(persons), np.arange(persons // 5))
    stays = len(person_of_stay)
    length = generator.integers(*hours, stays)
    is_septic = generator.random(stays) < septic_share
    onset = np.where(is_septic, generator.integers(0, length), np.nan)
    stay = np.repeat(np.arange(stays), length)
    hour = np.concatenate([np.arange(size) for size in length])
    to_onset = onset[stay] - hour
    rows = pl.DataFrame(
        {
            "client": "main",
            "person_id": 100 + person_of_stay[stay],
            "stay_id": 5 + stay,
            "predicted_at": START + (24 * stay + hour) * HOUR,
            "is_eligible": ~(to_onset <= 0),
            "label": ((to_onset > 0) & (to_onset <= 6)).astype(np.int8),
            "onset_at": START + (24 * stay + onset[stay]) * HOUR,
            "sex": generator.choice(["female", "male"], stays)[stay],
            "age_years": generator.integers(18, 95, stays)[stay],
            "care_unit": generator.choice(["MICU", "SICU"], stays)[stay],
            "hours_since_admission": hour + 6.0,
        }
    )
    signal = np.exp(-np.nan_to_num(to_onset, nan=np.inf).clip(0) / 10)
    frailty = generator.normal(size=stays)[stay] * 0.6
    arms = []
    for arm, skill in (skills or {"good": 2.0, "poor": 0.5}).items():
        margin = skill * signal + frailty + generator.normal(size=len(stay)) * 0.6 - 3.8
        scored = rows.with_columns(arm=pl.lit(arm), score=1 / (1 + np.exp(-margin)))
        arms += _split(scored, folds)
    return pl.concat(arms)


def _split(rows, folds):
    person = pl.col("person_id")
    if folds is None:
        split = pl.when(person % 2 == 0).then(pl.lit("test")).otherwise(pl.lit("validation"))
        return [rows.with_columns(split=split)]
    parts = []
    for fold in range(folds):
        is_test = person % folds == fold
        is_validation = ~is_test & (person // folds % 10 == fold)
        for split, chosen in (("test", is_test), ("validation", is_validation)):
            parts.append(rows.filter(chosen).with_columns(split=pl.lit(split), fold=pl.lit(fold)))
    return parts
