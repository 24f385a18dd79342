"""A stay in plain sentences. Hours count from ICU admission."""

from flows.explain.record import ORGANS, SOFA_INPUTS, Row, StayRecord

DEFINITIONS = {
    "sepsis3": "Sepsis-3",
    "antibiotics_only": "antibiotics only",
    "sofa_rise": "SOFA only",
    "mimic_code": "as in mimic-code",
    "supplied": "supplied label",
}


def account_of(record: StayRecord) -> dict[str, list[str]]:
    """Sentences by topic, leaving out what the site's data or tasks do not cover."""
    definition = DEFINITIONS[str(record.site.settings["sepsis_definition"])]
    topics = {
        f"Stay {record.stay['source_stay_id']}": _admission(record),
        "SOFA": _sofa(record),
        f"Sepsis ({definition})": _sepsis(record) if record.has_sepsis_task else [],
        "PEEP": _peep(record) if record.peep_levels or "weaning" in record.site.tasks else [],
    }
    return {topic: sentences for topic, sentences in topics.items() if sentences}


def outcome_of(episode: Row) -> str:
    if episode["is_success"] is None:
        return "outcome unknown, since the stay ended first"
    if episode["is_success"]:
        return "success"
    return f"failure, {episode['failure']} at {_hour(episode['failed_hour'])}"


def inputs_of(hour: Row, organ: str) -> str:
    """The values behind an organ's score in one hour."""
    inputs = [
        f"{title} {hour[name]:.4g} {unit}".strip()
        for name, (scored, title, unit) in SOFA_INPUTS.items()
        if scored == organ and hour[name] is not None
    ]
    if organ == "respiration" and (ventilated := hour["pao2_fio2_ventilated"]) is not None:
        inputs.append(f"{ventilated:.4g} " * (ventilated != hour["pao2_fio2"]) + "ventilated")
    if organ == "cardiovascular":
        running = [name.removeprefix("is_on_") for name in hour if "is_on_" in name and hour[name]]
        inputs += [f"{d} at an unknown dose" for d in running if hour[f"{d}_ug_kg_min"] is None]
    return ", ".join(inputs) or "not measured"


def antibiotics_at(record: StayRecord, suspicion: Row) -> str:
    started = [d for d in record.antibiotics if d["started_at"] == suspicion["antibiotic_at"]]
    return " and ".join(sorted({drug["variable"].replace("_", " ") for drug in started}))


def _admission(record: StayRecord) -> list[str]:
    stay = record.stay
    age = None if stay["age_years"] is None else f"aged {int(stay['age_years'])}"
    who = ", ".join(filter(None, [stay["sex"], age])).capitalize()
    unit = f" to {stay['care_unit']}" if stay["care_unit"] else ""
    sentences = [
        "Synthetic data: this patient is simulated." * record.site.is_synthetic,
        who and f"{who}.",
        f"Admitted{unit} at {stay['admitted_at']:%Y-%m-%d %H:%M}, which is hour 0, and left the "
        f"ICU at {_hour(stay['discharged_hour'])}.",
        stay["died_at"] and f"Died at {_hour(stay['died_hour'])}.",
    ]
    return [sentence for sentence in sentences if sentence]


def _sofa(record: StayRecord) -> list[str]:
    if not record.sofa:
        return []
    worst = max(record.sofa, key=lambda hour: hour["sofa"])
    sentences = [
        f"In the first hour: {_score(record.sofa[0])}.",
        f"Highest: {_score(worst)}, from {_hour(worst['ends_hour'])}.",
    ]
    if record.ventilation and record.site.settings["intubated_gcs"] == "normal":
        sentences.append("While the patient is intubated, the GCS counts as 15.")
    return sentences


def _sepsis(record: StayRecord) -> list[str]:
    verdict = _onset(record, record.onset) if record.onset else _why_not_septic(record)
    suspicion = [_suspicion(record, record.suspicion)] if record.suspicion else []
    return [verdict[0], *suspicion, *verdict[1:], _windows(record)]


def _suspicion(record: StayRecord, suspicion: Row) -> str:
    antibiotic = f"{antibiotics_at(record, suspicion)} from {_hour(suspicion['antibiotic_hour'])}"
    evidence = (
        f"a {record.culture_name} at {_hour(suspicion['culture_hour'])} and {antibiotic}"
        if suspicion["culture_at"]
        else f"a sustained course that began with {antibiotic}"
    )
    return f"Infection suspected at {_hour(suspicion['suspected_hour'])}: {evidence}."


def _onset(record: StayRecord, onset: Row) -> list[str]:
    verdict = f"Septic from {_hour(onset['onset_hour'])} ({onset['onset_at']:%Y-%m-%d %H:%M})"
    prevalent = ["That is sepsis on arrival, which cannot be predicted."] * onset["is_prevalent"]
    if onset["sofa"] is None:
        return [f"{verdict}, where the source's own label starts.", *prevalent]
    (hour,) = (hour for hour in record.sofa if hour["ends_at"] == onset["onset_at"])
    window = record.sofa_window
    if onset["sofa"] - onset["baseline"] < 2 or (window and onset["onset_hour"] > window[1]):
        reason = f"That was before admission, and SOFA was {onset['sofa']} on arrival"
    else:
        within = f" within the suspicion's window, {_window(record)}," if window else ""
        reason = (
            f"Onset is the first hour{within} with SOFA 2 or more above its baseline of "
            f"{onset['baseline']}. It was {onset['sofa']}"
        )
    organs = [f"{_name(o)} {hour[o]} ({inputs_of(hour, o)})" for o in ORGANS if hour[o]]
    return [f"{verdict}.", f"{reason}: {', '.join(organs)}.", *prevalent]


def _why_not_septic(record: StayRecord) -> list[str]:
    definition = record.site.settings["sepsis_definition"]
    if definition == "supplied":
        return ["Not septic: the source's own label is never positive."]
    if definition == "sofa_rise":
        return ["Not septic: SOFA never rose by 2 over its lowest of the last 24 h."]
    if not record.sofa_window:
        return [f"Not septic: infection was never suspected, since {_why_no_suspicion(record)}."]
    first, last = record.sofa_window
    rises = [h["sofa"] - h["baseline"] for h in record.sofa if first <= h["ends_hour"] <= last]
    reason = (
        f"SOFA was at most {max(0, *rises)} above its baseline {_window(record)}, and 2 is needed"
        if rises
        else f"no ICU hour lies {_window(record)}, when SOFA would have had to rise"
    )
    sentences = [f"Not septic: {reason}."]
    if len(record.suspicions) > 1:
        is_first_only = record.site.settings["suspicion"] == "first"
        why = "only the first counts" if is_first_only else "SOFA did not rise around it either"
        sentences.append(f"Infection was suspected again later, but {why}.")
    return sentences


def _why_no_suspicion(record: StayRecord) -> str:
    if not record.antibiotics:
        return "no systemic antibiotic is recorded"
    if record.site.settings["sepsis_definition"] == "antibiotics_only":
        return "no antibiotic course began around this stay and ran for 72 h or to its end"
    if not record.cultures:
        return f"no {record.culture_name} goes with the antibiotics"
    return f"no {record.culture_name} of this stay came 72 h before to 24 h after an antibiotic"


def _windows(record: StayRecord) -> str:
    eligible = [window for window in record.windows if window["is_eligible"]]
    if not eligible:
        return "No hour of this stay is eligible for prediction, so no model learns from it."
    positive = [sum(window[f"label_{h}h"] for window in eligible) for h in (3, 6, 12)]
    labels = "Onset follows within 3 h in {} of them, within 6 h in {} and within 12 h in {}"
    return (
        f"Hours eligible for prediction: {len(eligible)}, in the {eligible[0]['split']} split. "
        f"{labels.format(*positive) if any(positive) else 'All are labelled negative'}."
    )


def _peep(record: StayRecord) -> list[str]:
    if not record.ventilation:
        return ["No invasive ventilation is recorded, so there is no weaning episode."]
    periods = " and ".join(
        f"from {_hour(period['started_hour'])} to {period['ended_hour']:.1f}"
        for period in record.ventilation
    )
    reductions = [_reduction(episode) for episode in record.peep_episodes]
    if not reductions:
        reason = "PEEP never fell to a level that held" if record.peep_levels else "no PEEP is set"
        reductions = [f"There is no weaning episode: {reason}."]
    trials = [
        _hour(level["started_hour"]) for level in record.peep_levels if level["is_breathing_trial"]
    ]
    apart = [f"Breathing trials, which are no reductions: {', '.join(trials)}."] * bool(trials)
    return [f"Ventilated {periods}.", *reductions, *apart]


def _reduction(episode: Row) -> str:
    left_out = (
        f" Left out of the models: only {episode['completeness']:.0%} of its inputs are charted."
        if episode.get("is_complete_enough") is False
        else ""
    )
    return (
        f"Reduced from {episode['peep_before']:g} to {episode['peep_after']:g} cmH2O at "
        f"{_hour(episode['reduced_hour'])}: {outcome_of(episode)}.{left_out}"
    )


def _score(hour: Row) -> str:
    organs = ", ".join(f"{_name(organ)} {hour[organ]}" for organ in ORGANS if hour[organ])
    return f"{hour['sofa']} ({organs})" if organs else "0"


def _name(organ: str) -> str:
    return organ.replace("cns", "CNS")


def _window(record: StayRecord) -> str:
    first, last = record.sofa_window or (0, 0)
    return f"between hours {first:.1f} and {last:.1f}"


def _hour(hour: float) -> str:
    return f"hour {hour:.1f}"
