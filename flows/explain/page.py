"""A stay's page: the account, the timeline, and the tables behind them."""

from itertools import pairwise

from markupsafe import Markup

from flows.explain import timeline
from flows.explain.account import account_of, antibiotics_at, inputs_of, outcome_of
from flows.explain.record import ORGANS, StayRecord
from icufed.pages import Badge, Block, Cell, Facts, Folded, Notice, Number, Page, Section, Table
from icufed.pages.tables import Tone

TONES: dict[bool | None, Tone] = {True: "good", False: "bad", None: "neutral"}
VITAL_SIGNS = {
    "Heart rate, /min": ["heart_rate"],
    "Blood pressure, mmHg": ["sbp", "map", "dbp"],
    "Temperature, °C": ["temperature"],
    "Respiratory rate, /min": ["resp_rate"],
    "SpO2, %": ["spo2"],
    "FiO2, %": ["fio2"],
}


def page_of(record: StayRecord) -> Page:
    (title, admission), *topics = account_of(record).items()
    account = {"Patient": admission, **dict(topics)}
    sections: dict[str, list[Block | None]] = {
        "Summary": [
            Facts({topic: Markup("<br>").join(lines) for topic, lines in account.items()}),
            timeline.overview(record),
        ],
        "SOFA": [timeline.sofa_inputs(record), _sofa_changes(record)],
        "Infection": [_suspicions(record)],
        "PEEP": [_reductions(record)],
        "Measurements": [timeline.series(record, "Vital signs", VITAL_SIGNS), _others(record)],
    }
    return Page(
        title,
        f"Why this {record.site.source} stay got its labels. Hours count from ICU admission. "
        "Public databases shift their dates, or have none and count from the year 2000.",
        [Section(name, [b for b in blocks if b]) for name, blocks in sections.items()],
        [
            Notice("Synthetic data.", "This patient is simulated.")
            if record.site.is_synthetic
            else Notice("Patient data.", "This page must stay at the site.", "neutral")
        ],
    )


def _sofa_changes(record: StayRecord) -> Folded | None:
    if not record.sofa:
        return None
    changes = [
        now for before, now in pairwise(record.sofa) if any(before[o] != now[o] for o in ORGANS)
    ]
    rows = [
        [_hour(hour["ends_hour"]), hour["sofa"]]
        + [f"{hour[organ]}: {inputs_of(hour, organ)}" for organ in ORGANS]
        for hour in (record.sofa[0], *changes)
    ]
    columns = ["Hour", "SOFA", *(organ.capitalize().replace("Cns", "CNS") for organ in ORGANS)]
    table = Table("Each organ's score, and the inputs behind it", columns, rows)
    return Folded("Every hour in which a score changed", [table])


def _suspicions(record: StayRecord) -> Table | None:
    if not record.suspicion:
        return None
    rows: list[list[Cell]] = [
        [
            _hour(suspicion["suspected_hour"]),
            _hour(suspicion["culture_hour"]),
            _hour(suspicion["antibiotic_hour"]),
            antibiotics_at(record, suspicion),
            Badge("used")
            if suspicion["suspected_at"] == record.suspicion["suspected_at"]
            else None,
        ]
        for suspicion in record.suspicions
    ]
    columns = [
        "Suspected, hour",
        "Culture, hour",
        "Antibiotic, hour",
        "Antibiotic",
        "For the label",
    ]
    return Table("Suspicions of infection", columns, rows)


def _reductions(record: StayRecord) -> Table | None:
    rows: list[list[Cell]] = [
        [
            _hour(episode["reduced_hour"]),
            Number(episode["peep_before"], spec="g"),
            Number(episode["peep_after"], spec="g"),
            Badge(outcome_of(episode), TONES[episode["is_success"]]),
            episode.get("completeness") and Number(episode["completeness"], spec=".0%"),
        ]
        for episode in record.peep_episodes
    ]
    columns = ["Hour", "From, cmH2O", "To, cmH2O", "Outcome", "Inputs charted"]
    return Table("Reductions of PEEP", columns, rows) if rows else None


def _others(record: StayRecord) -> Folded | None:
    shown = {name for names in VITAL_SIGNS.values() for name in names}
    units = sorted({(v["kind"], v["variable"], v["unit"]) for v in record.values})
    groups = {f"{name}, {unit}": [name] for _, name, unit in units if name not in shown}
    chart = timeline.series(record, "Results, ventilator settings and scores", groups)
    return Folded("Every other variable", [chart]) if chart else None


def _hour(hour: float | None) -> Number | None:
    return None if hour is None else Number(hour, spec=".1f")
