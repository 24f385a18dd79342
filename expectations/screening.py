"""Screen each input, alone, for the answer and for the time since admission."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

SAMPLED_POSITIVES, SAMPLED_NEGATIVES = 2_000, 6_000
# An outcome is screened only if it has this many persons in each class, and its classes can be
# ordered in this many ways. Then noise separates them in under one site in 1,000, even with 1,000
# inputs. A person counts once, since their rows are alike. An exact copy is judged by rows.
FEWEST_PERSONS, FEWEST_ORDERINGS = 5, 10**10
# No input looks back further, so within these hours an honest count of values grows with the stay.
LOOK_BACK_HOURS = 24
FEWEST_ROWS_FOR_TIME = 100
# Replicated patients repeat a few points, and two points always lie on a line.
FEWEST_POINTS_FOR_TIME = 20


def screen(
    warehouse: DuckDBPyConnection,
    inputs: Sequence[str],
    labels: Sequence[str],
    outcomes: Mapping[str, str],
) -> dict[str, pa.Array]:
    """Columns of the table `inputs`. A figure is null where there are too few rows to judge."""
    sample = _sample(warehouse, labels, [*outcomes.values(), *inputs])
    persons, weights, hours, *rest = sample
    classes = {name: values == 1 for name, values in zip(outcomes, rest, strict=False)}
    judged = {name: is_on for name, is_on in classes.items() if _can_separate(is_on, persons)}
    copiable = {name: is_on for name, is_on in classes.items() if _can_copy(is_on, persons)}
    is_late = hours > LOOK_BACK_HOURS
    columns: dict[str, list[object]] = {
        name: [] for name in ("auroc", "separates", "is_copy", "time_correlation")
    }
    for values in rest[len(outcomes) :]:
        ranks = np.unique(values, return_inverse=True)[1]
        has_missing = bool(np.isnan(values).any())
        aurocs = {
            name: separation(ranks, is_on, weights, has_missing) for name, is_on in judged.items()
        }
        best = max(aurocs, key=aurocs.__getitem__, default=None)
        columns["auroc"].append(best and aurocs[best])
        columns["separates"].append(best)
        copies = (np.array_equal(values, is_on) for is_on in copiable.values())
        columns["is_copy"].append(any(copies) if copiable else None)
        usable = is_late & np.isfinite(values)
        columns["time_correlation"].append(
            _correlation(ranks[usable], hours[usable], persons[usable])
        )
    types = pa.float64(), pa.string(), pa.bool_(), pa.float64()
    return {name: pa.array(columns[name], kind) for name, kind in zip(columns, types, strict=True)}


def separation(
    ranks: NDArray[np.intp], is_positive: NDArray[np.bool_], weights: Numbers, has_missing: bool
) -> float:
    """AUROC in the better direction, with missing values (the last rank) at the better end."""
    positives = np.bincount(ranks, weights * is_positive)
    negatives = np.bincount(ranks, weights * ~is_positive)
    pairs = positives.sum() * negatives.sum()
    wins = positives @ (negatives.cumsum() - negatives / 2)
    moved = negatives[-1] * positives[:-1].sum() - positives[-1] * negatives[:-1].sum()
    aurocs = np.array([wins, wins + moved * has_missing]) / pairs
    return float(np.maximum(aurocs, 1 - aurocs).max())


def _sample(
    warehouse: DuckDBPyConnection, labels: Sequence[str], expressions: Sequence[str]
) -> list[Numbers]:
    """Eligible rows as columns: a person's number, a weight, the hour, then the expressions."""
    is_positive = f"coalesce(greatest({', '.join(['0', *labels])}) = 1, false)"
    counts = f"select count(*) filter ({is_positive}), count(*) from features where is_eligible"
    [(positives, rows)] = warehouse.sql(counts).fetchall()
    weight = (
        f"if({is_positive}, {max(positives / SAMPLED_POSITIVES, 1)},"
        f" {max((rows - positives) / SAMPLED_NEGATIVES, 1)})"
    )
    columns = ["hash(person_id) >> 11", weight, "hours_since_admission", *expressions]
    numbers = [f"cast({sql} as double) as c{place}" for place, sql in enumerate(columns)]
    sample = warehouse.sql(f"""
        select {", ".join(numbers)}
        from features
        where is_eligible and hash(stay_id, predicted_at) / 2 ** 64 * {weight} <= 1
    """).to_arrow_table()
    return [column.to_numpy() for column in sample.columns]


def _can_separate(is_positive: NDArray[np.bool_], persons: Numbers) -> bool:
    positives, negatives = len(set(persons[is_positive])), len(set(persons[~is_positive]))
    return (
        min(positives, negatives) >= FEWEST_PERSONS
        and math.comb(positives + negatives, positives) > FEWEST_ORDERINGS
    )


def _can_copy(is_positive: NDArray[np.bool_], persons: Numbers) -> bool:
    changes_within_person = bool(set(persons[is_positive]) & set(persons[~is_positive]))
    return (
        changes_within_person
        and len(set(persons[is_positive])) > 1
        and math.comb(len(is_positive), int(is_positive.sum())) > FEWEST_ORDERINGS
    )


def _correlation(ranks: NDArray[np.intp], hours: Numbers, persons: Numbers) -> float | None:
    """Spearman's, in absolute value."""
    if len(ranks) < FEWEST_ROWS_FOR_TIME:
        return None
    # One long stay with an honest trend must not decide it.
    if np.unique(persons, return_counts=True)[1].max() > len(persons) / 2:
        return None
    if np.ptp(ranks) == 0 or np.ptp(hours) == 0:
        return 0.0
    hour_ranks = np.unique(hours, return_inverse=True)[1]
    if len(np.unique(ranks * len(hours) + hour_ranks)) < FEWEST_POINTS_FOR_TIME:
        return None
    return float(abs(np.corrcoef(_midranks(ranks), _midranks(hour_ranks))[0, 1]))


def _midranks(ranks: NDArray[np.intp]) -> Numbers:
    counts = np.bincount(ranks)
    return np.asarray((counts.cumsum() - counts / 2)[ranks])
