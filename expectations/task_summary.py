"""The weaning paper's descriptive figures for one task, in shareable form."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

import omop_mappings
from expectations.disclosure import SMALLEST_GROUP, rounded_count, rounded_figure
from expectations.features import Features
from expectations.summary import Contrast, Count, Figure, TaskSummary, Variable

COMPLETENESS_BINS = 20
HOURS_BEFORE_EVENT = 24
_MEASURES = {
    "age_years": "Age, years",
    "icu_hours": "ICU stay, hours",
    "ventilated_hours": "Invasive ventilation, hours",
}
_TRAITS = {"is_female": "Female", "has_died": "Died in the ICU"}


@dataclass(frozen=True)
class Description:
    """What a summary is made from. It holds rows, so it stays at the site."""

    features: Features
    episodes: pd.DataFrame
    missing_by_variable: dict[str, float]
    missing_by_hour: dict[int, float]

    @classmethod
    def fetch(cls, features: Features, warehouse: DuckDBPyConnection) -> Self:
        episodes = warehouse.sql("""
            with ventilated as (
                select
                    stay_id,
                    sum(epoch(least(ended_at, discharged_at) - greatest(started_at, admitted_at)))
                    / 3600 as hours
                from clinical.icu_stay
                inner join clinical.ventilation_period using (person_id)
                where started_at < discharged_at and ended_at > admitted_at
                group by stay_id
            )
            select
                episodes.*,
                epoch(discharged_at - admitted_at) / 3600 as icu_hours,
                ventilated.hours as ventilated_hours,
                cast(episodes.sex = 'female' as double) as is_female,
                if(died_at <= discharged_at, 1.0, 0.0) :: double as has_died
            from episodes
            left join clinical.icu_stay using (stay_id)
            left join ventilated using (stay_id)
            order by all
        """).df()
        episodes = episodes.replace([np.inf, -np.inf], np.nan)
        missing = "1 - sum(filled) / sum(row_count) from inputs where variable is not null"
        by_variable = (
            f"select variable, {missing} and (lag = 0 or {not features.is_hourly}) group by all"
        )
        by_hour = f"select lag, {missing} group by all"
        if features.is_hourly:
            by_hour = f"""
                select floor(epoch(onset_at - predicted_at) / 3600) as hours, 1 - avg(completeness)
                from measured
                where hours between 0 and {HOURS_BEFORE_EVENT - 1}
                group by hours
                having count(distinct person_id) >= {SMALLEST_GROUP}
            """
        shares = [dict(warehouse.sql(query).fetchall()) for query in (by_variable, by_hour)]
        return cls(features, episodes, *shares)

    def summarise(self) -> TaskSummary:
        episodes, names = self.episodes, list(self.features.cells)
        outcomes = [episodes[episodes["is_positive"] == outcome] for outcome in (False, True)]
        bins = (episodes["completeness"] * COMPLETENESS_BINS).clip(upper=COMPLETENESS_BINS - 1) // 1
        is_shown = _is_enough(episodes["person_id"])
        hourly = [self.missing_by_hour.get(hour) for hour in range(HOURS_BEFORE_EVENT)]
        units = {
            row["variable"]: row["unit"] for row in omop_mappings.rows("dictionary/variables.csv")
        }
        correlations, pair_counts = _correlations(episodes, names)
        contrasts = [
            *(_by_rank(title, name, outcomes) for name, title in _MEASURES.items()),
            *(_by_share(title, name, outcomes) for name, title in _TRAITS.items()),
            *(_by_rank(name, name, outcomes) for name in names),
        ]
        return TaskSummary(
            inputs=[one.name for one in self.features.inputs],
            persons=rounded_count(episodes["person_id"].nunique()),
            episodes_by_outcome=[_count(group["person_id"]) for group in outcomes],
            completeness=[
                _count(episodes["person_id"][bins == place]) for place in range(COMPLETENESS_BINS)
            ],
            missing_by_hour=[
                round(one, 2) if is_shown and one is not None else None for one in hourly
            ],
            variables=[self._variable(name, units.get(name, "")) for name in names],
            correlations=correlations,
            pair_counts=pair_counts,
            cohort=[contrast for contrast in contrasts if contrast],
        )

    def _variable(self, name: str, unit: str) -> Variable:
        values = self.episodes[name]
        by_person = np.sort(values.groupby(self.episodes["person_id"]).mean().dropna())
        if len(by_person) < SMALLEST_GROUP:
            return Variable(name=name, unit=unit, persons=None)
        middles = np.array([0.25, 0.5, 0.75]) * len(by_person) - SMALLEST_GROUP / 2
        starts = middles.round().astype(int).clip(0, len(by_person) - SMALLEST_GROUP)
        return Variable(
            name=name,
            unit=unit,
            persons=rounded_count(len(by_person)),
            missing=round(self.missing_by_variable[name], 2),
            mean=rounded_figure(values.mean()),
            sd=rounded_figure(values.std()),
            quartiles=[rounded_figure(by_person[at : at + SMALLEST_GROUP].mean()) for at in starts],
        )


def _is_enough(persons: pd.Series) -> bool:
    return bool(persons.nunique() >= SMALLEST_GROUP)


def _count(persons: pd.Series) -> Count:
    return rounded_count(len(persons)) if _is_enough(persons) else None


def _correlations(
    episodes: pd.DataFrame, names: list[str]
) -> tuple[list[list[Figure]], list[list[Count]]]:
    """Pearson's, over the episodes that have both variables."""
    is_filled = episodes[names].notna().to_numpy()
    persons = episodes["person_id"].to_numpy()
    shown: list[list[Count]] = [[None] * len(names) for _ in names]
    for row in range(len(names)):
        for column in range(row + 1):
            both = persons[is_filled[:, row] & is_filled[:, column]]
            if len(pd.unique(both)) >= SMALLEST_GROUP:
                shown[row][column] = shown[column][row] = rounded_count(len(both))
    matrix = episodes[names].corr().to_numpy()
    return [
        [round(r, 2) if count and np.isfinite(r) else None for r, count in zip(*pair, strict=True)]
        for pair in zip(matrix, shown, strict=True)
    ], shown


def _by_rank(title: str, name: str, outcomes: list[pd.DataFrame]) -> Contrast | None:
    from scipy.stats import mannwhitneyu

    if not all(_is_enough(group["person_id"][group[name].notna()]) for group in outcomes):
        return None
    values = [group[name].dropna().to_numpy() for group in outcomes]
    return Contrast(
        name=title,
        means=[rounded_figure(group.mean()) for group in values],
        sds=[rounded_figure(group.std(ddof=1)) for group in values],
        p_value=_rounded_p(mannwhitneyu(*values, method="asymptotic").pvalue),
    )


def _by_share(title: str, name: str, outcomes: list[pd.DataFrame]) -> Contrast | None:
    from scipy.stats import chi2_contingency

    cells = [[group["person_id"][group[name] == value] for value in (0, 1)] for group in outcomes]
    if not all(_is_enough(cell) for row in cells for cell in row):
        return None
    return Contrast(
        name=title,
        means=[round(group[name].mean(), 2) for group in outcomes],
        sds=None,
        p_value=_rounded_p(chi2_contingency([list(map(len, row)) for row in cells]).pvalue),
    )


def _rounded_p(p_value: float) -> Figure:
    return round(p_value, 3) if np.isfinite(p_value) else None
