"""Who was studied, who was left out, and which checks the data passed."""

from collections import Counter
from collections.abc import Mapping, Sequence

from icufed.pages import Badge, Block, Cell, Folded, Number, Section, Table
from icufed.pages.tables import Tone
from modeling.report.facts import CheckOutcome, Count, SiteFacts, StudyFacts
from modeling.report.subject import Subject

_TONES: dict[str, Tone] = {"passed": "good", "failed": "bad"}
_TEST_SET = {
    "Patients": "patients",
    "Stays": "stays",
    "Windows": "windows",
    "Eligible": "eligible_windows",
    "Positive": "positive_windows",
    "Prevalence": "prevalence",
}


def section(subject: Subject) -> Section:
    metrics = _TEST_SET | (
        {"Septic stays": "septic_stays"} if subject.evaluation.has_onsets else {}
    )
    tested: list[list[Cell]] = [
        [
            subject.place_name(site),
            *(subject.number(subject.best_arm, site, m) for m in metrics.values()),
        ]
        for site in subject.evaluation.sites
    ]
    caption = f"The test set of {subject.quoted(subject.best_arm)}."
    blocks: list[Block] = [Table(caption, ["Site", *metrics], tested)]
    if subject.study:
        sites = {subject.place_name(name): site for name, site in subject.study.sites.items()}
        blocks = [_splits(sites), *blocks, _attrition(sites), Folded("Rows read", [_rows(sites)])]
    return Section("Data", blocks)


def checks(subject: Subject) -> Section:
    if not subject.study:
        text = (
            "The scores were made elsewhere. The file was checked for missing scores, invalid "
            "labels, repeated windows and persons in more than one split. How its inputs were "
            "built, and whether they leak, could not be checked."
        )
        return Section("Checks", [text])
    outcomes = _outcomes(subject, subject.study)
    counts = {place: Counter(check.status for check in found) for place, found in outcomes.items()}
    statuses = list(dict.fromkeys(["passed", *(s for count in counts.values() for s in count)]))
    overview = Table(
        "Leakage and quality checks. A failed check stops the study.",
        ["Site", *(status.capitalize() for status in statuses)],
        [[place, *(count[status] for status in statuses)] for place, count in counts.items()],
    )
    blocks: list[Block] = [overview]
    remarks = {
        place: [check for check in found if check.status != "passed"]
        for place, found in outcomes.items()
    }
    if any(remarks.values()):
        blocks.append(_listed("Checks that did not simply pass.", remarks))
    return Section("Checks", [*blocks, Folded("Every check", [_listed("Every check.", outcomes)])])


def _outcomes(subject: Subject, study: StudyFacts) -> dict[str, Sequence[CheckOutcome]]:
    found = {subject.place_name(name): site.checks for name, site in study.sites.items()}
    return found | (
        {"Across sites": study.checks_across_sites} if study.checks_across_sites else {}
    )


def _listed(caption: str, outcomes: Mapping[str, Sequence[CheckOutcome]]) -> Table:
    rows: list[list[Cell]] = [
        [place, name, Badge(status, _TONES.get(status, "warning")), detail]
        for place, found in outcomes.items()
        for name, status, detail in found
    ]
    return Table(caption, ["Site", "Check", "Result", "Detail"], rows, is_grouped=True)


def _count(count: Count) -> Cell:
    return Number(None, reason="withheld, as the count is small") if count is None else count


def _splits(sites: Mapping[str, SiteFacts]) -> Table:
    rows: list[list[Cell]] = [
        [
            name,
            site.source,
            size.split,
            *map(_count, size[1:]),
            Number(size.positive_windows / size.eligible_windows, spec=".1%")
            if size.eligible_windows and size.positive_windows is not None
            else None,
        ]
        for name, site in sites.items()
        for size in site.splits
    ]
    note = "Splits are by person. Positives and prevalence are among eligible windows."
    return Table(
        "The cohort.", ["Site", "Source", "Split", *_TEST_SET], rows, note, is_grouped=True
    )


def _attrition(sites: Mapping[str, SiteFacts]) -> Table:
    remaining = [{step[:2]: step.remaining for step in site.attrition} for site in sites.values()]
    steps = dict.fromkeys(step for counts in remaining for step in counts)
    rows: list[list[Cell]] = [
        [*step, *(_count(counts[step]) if step in counts else None for counts in remaining)]
        for step in steps
    ]
    columns = ["Cohort", "Step", *sites]
    return Table("Attrition: what remains after each step.", columns, rows, is_grouped=True)


def _rows(sites: Mapping[str, SiteFacts]) -> Table:
    rows: list[list[Cell]] = [
        [name, table, *map(_count, counts)]
        for name, site in sites.items()
        for table, *counts in site.source_rows
    ]
    columns = ["Site", "Table", "Rows", "Values", "Mapped", "Unmapped", "Rejected"]
    return Table("Source values, by what became of them.", columns, rows, is_grouped=True)
