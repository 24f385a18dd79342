"""A stay's page: the account, the timeline, and the tables behind them."""

from itertools import pairwise

from flows.explain import timeline
from flows.explain.account import account_of, antibiotics_at, outcome_of
from flows.explain.record import ORGANS, Row, StayRecord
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
            Facts({topic: " ".join(sentences) for topic, sentences in account.items()}),
            timeline.overview(record),
        ],
        "SOFA": [timeline.sofa_inputs(record), _sofa_changes(record)],
        "Infection": [_suspicions(record)],
        "PEEP": [_reductions(record)],
        "Measurements": [timeline.series(record, "Vital signs", VITAL_SIGNS), _others(record)],
    }
    return Page(
        title,
        f"From {record.site.source}, where our id for it is {record.stay['stay_id']}. Hours count "
        "from ICU admission. A source may shift its dates, or have none and count from 2000.",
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
        [_hour(hour["ends_hour"]), hour["sofa"], *(_graded(hour, organ) for organ in ORGANS)]
        for hour in (record.sofa[0], *changes)
    ]
    columns = ["Hour", "SOFA", *(organ.capitalize().replace("Cns", "CNS") for organ in ORGANS)]
    table = Table("Each organ's score, and the inputs behind it", columns, rows)
    return Folded("Every hour in which a score changed", [table])


def _graded(hour: Row, organ: str) -> str:
    inputs = [
        f"{title.split(',')[0]} {hour[name]:.4g}"
        for name, (scored, title) in timeline.SOFA_INPUTS.items()
        if scored == organ and hour[name] is not None
    ]
    if organ == "respiration" and hour["pao2_fio2_ventilated"] is not None:
        inputs.append(f"ventilated {hour['pao2_fio2_ventilated']:.4g}")
    if organ == "cardiovascular":
        running = [name.removeprefix("is_on_") for name in hour if "is_on_" in name and hour[name]]
        inputs += [f"{d} at an unknown dose" for d in running if hour[f"{d}_ug_kg_min"] is None]
    return f"{hour[organ]} ({', '.join(inputs) or 'no value'})"


def _suspicions(record: StayRecord) -> Table | None:
    if not record.suspicion:
        return None
    rows: list[list[Cell]] = [
        [
            _hour(suspicion["suspected_hour"]),
            _hour(suspicion["culture_hour"]),
            _hour(suspicion["antibiotic_hour"]),
            antibiotics_at(record, suspicion),
            Badge("decides")
            if suspicion["suspected_at"] == record.suspicion["suspected_at"]
            else None,
        ]
        for suspicion in record.suspicions
    ]
    columns = ["Suspected, hour", "Culture, hour", "Antibiotic, hour", "Antibiotic", "Label"]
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
    columns = ["Hour", "From, cmH2O", "To, cmH2O", "Outcome", "Inputs covered"]
    return Table("Reductions of PEEP", columns, rows) if rows else None


def _others(record: StayRecord) -> Folded | None:
    shown = {name for names in VITAL_SIGNS.values() for name in names}
    units = sorted({(v["kind"], v["variable"], v["unit"]) for v in record.values})
    groups = {f"{name}, {unit}": [name] for _, name, unit in units if name not in shown}
    chart = timeline.series(record, "Results, ventilator settings and scores", groups)
    return chart and Folded("Every other variable", [chart])


def _hour(hour: float | None) -> Number | None:
    return None if hour is None else Number(hour, spec=".1f")
