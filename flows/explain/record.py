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
# The organ that each input of SOFA scores, and the input's title and unit.
SOFA_INPUTS = {
    "pao2_fio2": ("respiration", "PaO2/FiO2", "mmHg"),
    "platelets": ("coagulation", "platelets", "×10³/µL"),  # noqa: RUF001
    "bilirubin_total": ("liver", "bilirubin", "mg/dL"),
    "map": ("cardiovascular", "MAP", "mmHg"),
    "norepinephrine_ug_kg_min": ("cardiovascular", "norepinephrine", "µg/kg/min"),
    "epinephrine_ug_kg_min": ("cardiovascular", "epinephrine", "µg/kg/min"),
    "dopamine_ug_kg_min": ("cardiovascular", "dopamine", "µg/kg/min"),
    "dobutamine_ug_kg_min": ("cardiovascular", "dobutamine", "µg/kg/min"),
    "gcs": ("cns", "GCS", ""),
    "creatinine": ("renal", "creatinine", "mg/dL"),
    "urine_ml_day": ("renal", "urine", "mL/day"),
}

_OF_STAY = "where stay_id = $stay_id"
_OF_PERSON = "where person_id = $person_id"
_IS_SCORED = "occurred_at between $admitted_at - interval 24 hour and $discharged_at"
# Far enough either side of the stay for any culture or antibiotic that can make a suspicion in it.
_FROM, _UNTIL = "$admitted_at - interval 14 day", "$discharged_at + interval 4 day"


@dataclass(frozen=True)
class StayRecord:
    site: Site
    stay: Row
    values: list[Row]
    ratios: list[Row]
    """PaO2/FiO2 of each arterial gas, in the shape of `values`."""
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
    def culture_name(self) -> str:
        return "blood culture" if self.site.settings["cultures"] == "blood" else "culture"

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
        since = self.suspicion["suspected_at"] - self.stay["admitted_at"]
        before, after = (
            timedelta(hours=float(self.site.settings[f"sofa_hours_{side}_suspicion"]))
            for side in ("before", "after")
        )
        return _in_hours(since - before), _in_hours(since + after)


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
                and {_IS_SCORED} and value is not null order by occurred_at, value"""),
            ratios=rows(f"""
                select 'pao2_fio2' as variable, occurred_at, pao2_fio2 as value
                from clinical.oxygenation {_OF_PERSON} and clock = 'event' and {_IS_SCORED}"""),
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


def _in_hours(elapsed: timedelta) -> float:
    """A hair late, so that 105.45 and 129.45 both round up."""
    return elapsed / timedelta(hours=1) + 1e-9


def _with_hours(row: Row, admitted_at: datetime) -> Row:
    return row | {
        name.removesuffix("_at") + "_hour": time and _in_hours(time - admitted_at)
        for name, time in row.items()
        if name.endswith("_at")
    }
