"""The site report. It is made from results and summaries, and holds nothing that those do not."""

from collections import Counter
from collections.abc import Sequence

from expectations.disclosure import SMALLEST_GROUP, count_text
from expectations.figures import completeness_chart, correlation_chart
from expectations.results import Result, tally
from expectations.summary import Contrast, Count, Summary, TaskSummary, Variable
from icufed.pages import (
    Badge,
    Block,
    Cell,
    Facts,
    Figures,
    Folded,
    Notice,
    Number,
    Page,
    Section,
    Table,
)
from icufed.pages.tables import Tone
from icufed.site import Site

_TOO_FEW = f"fewer than {SMALLEST_GROUP} persons"
_WITHHELD = f"withheld, as it would tell of {_TOO_FEW}"
_CONSEQUENCES = {
    "error": "A failure stops the run.",
    "blocks training": "A failure stops training.",
    "warning": "A failure only warns.",
}
CORRELATION_NOTE = "Pearson's, between the mean values of a stay or an episode."


def site_page(site: Site, results: Sequence[Result], summary: Summary) -> Page:
    build = Facts({"source": site.source, **site.settings, **site.versions})
    sections = [
        Section("Checks", _checks(results)),
        Section("Attrition", [_attrition(summary)]),
        Section("Source values", _source_values(summary)),
        *(Section(f"Task {task}", _task(task, one)) for task, one in summary.tasks.items()),
        Section("Build", [Folded("Settings and versions", [build])]),
    ]
    subtitle = (
        f"Leakage checks and data quality of a {site.source} site. This page may be shared: "
        "it holds no row value, counts are rounded to tens, and "
        f"no mean or share describes {_TOO_FEW}."
    )
    return Page("Site report", subtitle, sections, _notices(site, results))


def _notices(site: Site, results: Sequence[Result]) -> list[Notice]:
    notices = []
    if site.is_synthetic:
        notices.append(Notice("Synthetic data.", "These patients are simulated. None is real."))
    if refused := dict.fromkeys(one.check.name for one in results if one.stops_training):
        notices.append(Notice("Not fit for training.", f"See {', '.join(refused)}.", "bad"))
    if not any(result.check.category == "rebuild" for result in results):
        advice = "`icufed check --deep` runs it."
        notices.append(Notice("The rebuild proof has not been run.", advice, "neutral"))
    return notices


def _checks(results: Sequence[Result]) -> list[Block]:
    verdicts = Counter(result.verdict for result in results)
    shown = dict.fromkeys(["passed", "warning", "failed", *verdicts])
    blocks: list[Block] = [Figures({name.capitalize(): str(verdicts[name]) for name in shown})]
    concerns = sorted(
        (one for one in results if one.is_concern), key=lambda one: not one.stops_training
    )
    if concerns:
        blocks.append(_results("What needs attention", concerns))
    for category in dict.fromkeys(result.check.category for result in results):
        members = [result for result in results if result.check.category == category]
        title = category.capitalize()
        table = _results(title, sorted(members, key=lambda result: result.check.name))
        blocks.append(Folded(f"{title}: {tally(members)}", [table]))
    return blocks


def _results(caption: str, results: Sequence[Result]) -> Table:
    rows: list[list[Cell]] = []
    for previous, result in zip([None, *results], results, strict=False):
        check = result.check
        is_repeat = previous is not None and previous.check == check
        found = f"{result.detail}." if result.detail else ""
        why = "" if is_repeat else f"{check.reason} {_CONSEQUENCES[check.severity]}"
        text = " ".join(filter(None, [found, why]))
        rows.append([check.name, result.task, Badge(result.verdict, _tone(result)), text])
    return Table(caption, ["Check", "Task", "Result", "Finding and reason"], rows, is_grouped=True)


def _tone(result: Result) -> Tone:
    if result.is_concern:
        return "bad" if result.stops_training else "warning"
    return "good" if result.status == "passed" else "neutral"


def _count(count: Count) -> Cell:
    return count_text(count) if count is None else count


def _attrition(summary: Summary) -> Table:
    rows = [[cohort.capitalize(), step, _count(count)] for cohort, step, count in summary.attrition]
    note = "Exact counts stay in the warehouse, in quality.attrition."
    return Table("What remains after each step", ["Cohort", "Step", "Remaining"], rows, note, True)


def _source_values(summary: Summary) -> list[Block]:
    tables = [
        [name, *map(_count, counts)] for name, *counts in summary.source_tables if any(counts)
    ]
    items = [
        [table, item or "(all others)", _count(count)]
        for table, item, count in sorted(
            summary.unmapped_items, key=lambda row: (row[0], not row[1])
        )
    ]
    withheld = (
        f"A name in free text is shown only if {SMALLEST_GROUP} persons are known to have it, "
        "since it could be a patient's. quality.unmapped_items, in the warehouse, lists every item."
    )
    rejections = [
        [variable, reason, _count(count)] for variable, reason, count in summary.rejections
    ]
    return [
        Table("Values read", ["Table", "Mapped", "Unmapped", "Rejected"], tables),
        Folded(
            "Unmapped items",
            [
                Table(
                    "The most frequent unmapped items",
                    ["Table", "Item", "Rows"],
                    items,
                    withheld,
                    True,
                )
            ],
        ),
        Folded(
            "Rejected values", [Table("Rejections", ["Variable", "Reason", "Rows"], rejections)]
        ),
    ]


def _task(task: str, summary: TaskSummary) -> list[Block]:
    if summary.persons is None or not summary.variables:
        return [f"With {_TOO_FEW} who have an eligible row, no figure is shown."]
    is_weaning = task == "weaning"
    episode, event = ("episode", "the reduction") if is_weaning else ("stay", "onset")
    outcomes = ["Failed", "Successful"] if is_weaning else ["Non-septic", "Septic"]
    counts = {
        f"{outcome} {episode}s": _TOO_FEW if count is None else count_text(count)
        for outcome, count in zip(outcomes, summary.episodes_by_outcome, strict=True)
    }
    names = [variable.name for variable in summary.variables]
    variables: list[list[Cell]] = [
        [one.name, one.unit, _count(one.persons), _share(one.missing), quartiles(one)]
        for one in summary.variables
    ]
    columns = ["Variable", "Unit", "Persons", "Missing", "Median and quartiles of persons' means"]
    blocks: list[Block] = [
        Figures(
            {"Inputs": str(len(summary.inputs)), "Persons": count_text(summary.persons), **counts}
        ),
        completeness_chart(summary, episode, event),
        Folded("Variables", [Table("Variables", columns, variables)]),
    ]
    if has_correlations(summary):
        blocks.append(
            correlation_chart("Correlations", names, summary.correlations, CORRELATION_NOTE)
        )
    if not summary.cohort:
        return [*blocks, f"One outcome has {_TOO_FEW}, so there is no cohort table."]
    note = (
        f"Mean (SD) per {episode} with the Mann-Whitney test, or a share with the chi-square test. "
        f"The tests take a person's {episode}s as independent, and are not corrected for their "
        f"number. A row is left out if any of its groups has {_TOO_FEW}."
    )
    units = {variable.name: variable.unit for variable in summary.variables}
    rows = [[one.name, units.get(one.name), *_contrast(one)] for one in summary.cohort]
    return [*blocks, Table("The cohort by outcome", ["", "Unit", *outcomes, "p"], rows, note)]


def has_correlations(summary: TaskSummary) -> bool:
    return any(one is not None for row in summary.correlations for one in row)


def _share(share: float | None) -> Number:
    return Number(share, spec=".0%", reason=_WITHHELD)


def quartiles(variable: Variable) -> Number:
    if not variable.quartiles:
        return Number(None, reason=_WITHHELD)
    low, median, high = variable.quartiles
    return Number(median, low, high, "g")


def _contrast(row: Contrast) -> list[Cell]:
    if row.sds:
        cells = [f"{mean:g} ({sd:g})" for mean, sd in zip(row.means, row.sds, strict=True)]
    else:
        cells = [f"{share:.0%}" for share in row.means]
    p_value = "< 0.001" if row.p_value == 0 else Number(row.p_value, reason="all values are equal")
    return [*cells, p_value]
