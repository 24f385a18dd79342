"""All that a site's warehouse holds about one stay, with times as hours since ICU admission."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import duckdb

from icufed.database import connect
from icufed.errors import InputError
from icufed.site import Site

Row = dict[str, Any]
"""A column `onset_at` comes with `onset_hour`."""

ORGANS = ("respiration", "coagulation", "liver", "cardiovascular", "cns", "renal")

_OF_STAY = "where stay_id = $stay_id"
_OF_PERSON = "where person_id = $person_id"
# Far enough either side of the stay for any culture or antibiotic that can make a suspicion in it.
_FROM, _UNTIL = "$admitted_at - interval 14 day", "$discharged_at + interval 4 day"


@dataclass(frozen=True)
class StayRecord:
    site: Site
    stay: Row
    values: list[Row]
    drugs: list[Row]
    cultures: list[Row]
    sofa: list[Row]
    """Each hour's scores, the baseline, and the inputs behind them."""
    suspicions: list[Row]
    onset: Row | None
    windows: list[Row]
    ventilation: list[Row]
    peep_levels: list[Row]
    peep_episodes: list[Row]

    @property
    def has_sepsis_task(self) -> bool:
        return any(task.startswith("sepsis") for task in self.site.tasks)

    @property
    def antibiotics(self) -> list[Row]:
        return [drug for drug in self.drugs if drug["kind"] == "antibiotic"]

    @property
    def suspicion(self) -> Row | None:
        """The one that decided the label: that of the onset, or else the first."""
        if self.site.settings["sepsis_definition"] in ("supplied", "sofa_rise"):
            return None
        return self.onset or next(iter(self.suspicions), None)

    @property
    def sofa_window(self) -> tuple[float, float] | None:
        """The hours around that suspicion in which a rise of SOFA counts."""
        if not self.suspicion:
            return None
        hour, settings = self.suspicion["suspected_hour"], self.site.settings
        return (
            hour - float(settings["sofa_hours_before_suspicion"]),
            hour + float(settings["sofa_hours_after_suspicion"]),
        )


def read_stay(site: Site, name: str) -> StayRecord:
    with connect(site.warehouse) as warehouse:
        stay = _find(warehouse, site, name.strip())

        def rows(query: str, *tasks: str) -> list[Row]:
            """Nothing where the query's tables belong to tasks that this site lacks."""
            if tasks and not set(tasks) & set(site.tasks):
                return []
            used = {key: value for key, value in stay.items() if f"${key}" in query}
            found = warehouse.sql(query, params=used).to_arrow_table().to_pylist()
            return [_with_hours(row, stay["admitted_at"]) for row in found]

        sepsis = ("sepsis_vitals", "sepsis_sofa")
        return StayRecord(
            site,
            _with_hours(stay, stay["admitted_at"]),
            values=rows(f"""
                select variable, kind, unit, occurred_at, value
                from clinical.measured_value join dictionary.variables using (variable) {_OF_PERSON}
                and occurred_at between $admitted_at - interval 24 hour and $discharged_at
                and value is not null order by occurred_at, value"""),
            drugs=rows(f"""
                from clinical.drug_span {_OF_PERSON} and started_at <= {_UNTIL}
                and coalesce(ended_at, $discharged_at) >= {_FROM} order by started_at, variable"""),
            cultures=rows(f"""
                from clinical.culture {_OF_PERSON} and taken_at between {_FROM} and {_UNTIL}
                order by taken_at"""),
            sofa=rows(f"""
                select * from clinical.sofa_hourly
                join (from clinical.sofa_input where clock = 'event') using (stay_id, ends_at)
                join clinical.organ_dysfunction using (stay_id, ends_at, sofa)
                {_OF_STAY} order by ends_at"""),
            suspicions=rows(
                f"from clinical.suspected_infection {_OF_STAY} order by suspected_at", *sepsis
            ),
            onset=next(iter(rows(f"from clinical.sepsis_onset {_OF_STAY}", *sepsis)), None),
            windows=rows(f"from features.sepsis_window {_OF_STAY} order by predicted_at", *sepsis),
            ventilation=rows(f"""
                from clinical.ventilation_period {_OF_PERSON}
                and started_at <= $discharged_at and ended_at >= $admitted_at
                order by started_at"""),
            peep_levels=rows(f"from clinical.peep_level {_OF_STAY} order by started_at"),
            peep_episodes=rows(
                f"""
                select * from clinical.peep_episode
                left join (
                    select * rename (predicted_at as reduced_at) from features.weaning_completeness
                ) using (stay_id, reduced_at) {_OF_STAY} order by reduced_at""",
                "weaning",
            )
            or rows(f"from clinical.peep_episode {_OF_STAY} order by reduced_at"),
        )


def _find(warehouse: duckdb.DuckDBPyConnection, site: Site, name: str) -> Row:
    for column in ("source_stay_id", "cast(stay_id as varchar)"):
        query = f"from clinical.icu_stay where {column} = ?"
        for stay in warehouse.sql(query, params=[name]).to_arrow_table().to_pylist():
            return dict(stay)
    query = """select source_stay_id from clinical.icu_stay
        order by jaro_winkler_similarity(lower(source_stay_id), lower(?)) desc, 1 limit 3"""
    nearest = ", ".join(stay for (stay,) in warehouse.execute(query, [name]).fetchall())
    raise InputError(f"{site.folder} has no stay '{name}'. The nearest ids are {nearest}.")


def _with_hours(row: Row, admitted_at: datetime) -> Row:
    return row | {
        name.removesuffix("_at") + "_hour": time and (time - admitted_at) / timedelta(hours=1)
        for name, time in row.items()
        if name.endswith("_at")
    }
