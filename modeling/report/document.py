"""The report's sections, in order."""

from pathlib import Path

from icufed.pages import Page
from modeling.report import (
    alerts,
    calibration,
    data,
    discrimination,
    experiments,
    finding,
    importance,
    methods,
    privacy,
    stress,
    subgroups,
)
from modeling.report.notices import notices
from modeling.report.subject import Subject

REPORT_FILE = "report.html"

_SECTIONS = (
    finding.section,
    experiments.leakage,
    privacy.section,
    stress.section,
    discrimination.section,
    experiments.horizons,
    alerts.section,
    calibration.section,
    subgroups.section,
    importance.section,
    data.section,
    data.checks,
    methods.section,
    methods.provenance,
)


def write_report(subject: Subject, title: str, folder: Path) -> None:
    sections = [section(subject) for section in _SECTIONS]
    if subject.study:
        after_data = _SECTIONS.index(data.section) + 1
        sections[after_data:after_data] = subject.study.data_sections
    Page(title, _subtitle(subject), sections, list(notices(subject))).write(folder / REPORT_FILE)


def _subtitle(subject: Subject) -> str:
    sites = len(subject.evaluation.sites)
    patients = subject.number(subject.best_arm, subject.pooled_place, "patients")
    parts = [f"{sites} site{'s' * (sites > 1)}"]
    if patients.is_defined:
        parts.append(f"{patients.text} test patients")
    if subject.study:
        plan = subject.study.plan
        task = (
            f"Sepsis onset within {plan.horizon_hours} h" if plan.is_sepsis else "Weaning success"
        )
        if plan.label == "challenge":
            task = "The 2019 Challenge's sepsis label"
        parts = [task, *parts, *([f"{plan.folds} folds"] if plan.folds else [])]
    return " \N{MIDDLE DOT} ".join(parts)
