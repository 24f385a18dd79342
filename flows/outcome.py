"""Write an evaluation's files and report, and sum it up for the terminal."""

from dataclasses import dataclass
from pathlib import Path

from modeling.evaluation.results import FILES
from modeling.report.document import REPORT_FILE, write_report
from modeling.report.finding import headline
from modeling.report.notices import notices
from modeling.report.subject import Subject

RESULT_FILES = (*FILES, REPORT_FILE)


@dataclass(frozen=True)
class Outcome:
    """Aggregates only. `str` gives plain text, which is not to be read as markup."""

    report: Path
    finding: str
    notices: list[str]
    table: list[list[str]]
    """A header, then a row for each arm."""

    def __str__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.table, strict=True)]
        rows = ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in self.table]
        return "\n".join([*rows, "", self.finding, *self.notices, f"Report: {self.report}"])


def write_results(subject: Subject, title: str, draft: Path, out: Path) -> Outcome:
    subject.evaluation.write(draft, subject.synthetic_sites)
    write_report(subject, title, draft)
    mean = "Mean " if len(subject.evaluation.sites) > 1 else ""
    columns = {f"{mean}{name.upper()}": (subject.mean_place, name) for name in ("auroc", "auprc")}
    if subject.evaluation.has_onsets:
        columns["Alert rate"] = (subject.pooled_place, "alert_rate")
        columns["Detected"] = (subject.pooled_place, "detection_rate")
    rows = [
        [subject.arm_name(arm), *(subject.number(arm, *cell).text for cell in columns.values())]
        for arm in subject.arms
        if "@" not in arm or arm in subject.main_arms
    ]
    said = [f"{notice.title} {notice.text}" for notice in notices(subject)]
    return Outcome(out / REPORT_FILE, headline(subject), said, [["Arm", *columns], *rows])
