"""What a site keeps back when its evaluation goes to another machine.

`Tally` withholds each figure that rests on too few patients. Here are the rules that stop a
subtraction from bringing one back, and histograms in which no bin is a single prediction.
"""

from collections.abc import Collection, Mapping

import numpy as np

from modeling.evaluation.estimates import Estimate
from modeling.evaluation.histogram import Booleans, Floats, Histogram, Integers, sums
from modeling.evaluation.metrics import Summary
from modeling.evaluation.plan import DETECTION_WINDOWS_HOURS, LEAD_CAPS_HOURS

MOST_BINS = 2000
_WITHHELD = "withheld"

# A count, and one that it is part of. The rest of that one must not be small either.
_PARTS = (
    ("positive_patients", "patients"),
    ("positive_windows", "eligible_windows"),
    ("all_septic_stays", "septic_stays"),
    ("true_alerts", "positive_windows"),
    ("true_alerts", "eligible_alerts"),
    ("detected_stays", "septic_stays"),
    ("false_alert_stays", "non_septic_stays"),
    *((f"detected_{hours}h", "septic_stays") for hours in DETECTION_WINDOWS_HOURS),
    *((f"leads_{hours}h", "detected_stays") for hours in LEAD_CAPS_HOURS),
)
# Each of these adds up to counts that are given, so its members are withheld together.
_PARTITIONS = (
    {"true_positives", "false_positives", "false_negatives", "true_negatives"},
    {"all_septic_stays", "non_septic_stays"},
)


def too_few(min_patients: int) -> str:
    return f"{_WITHHELD}, as it would tell of fewer than {min_patients} patients"


def is_withheld(estimate: Estimate) -> bool:
    return (estimate.reason or "").startswith(_WITHHELD)


def without_small_remainders(summary: Summary, min_patients: int) -> Summary:
    totals = summary.totals
    names = {name for name, total in totals.items() if is_withheld(total)}
    names |= {
        part
        for part, whole in _PARTS
        if part in totals and whole in totals
        if 0 < abs(totals[whole].value - totals[part].value) < min_patients
    }
    names = names.union(*(partition for partition in _PARTITIONS if partition & names))
    return _without(summary, names, min_patients)


def without_lone_gaps(levels: Mapping[str, Summary], min_patients: int) -> dict[str, Summary]:
    """A total that only one subgroup withholds is the whole less the others. So one more must."""
    found = dict(levels)
    for name in {name for summary in levels.values() for name in summary.totals}:
        given = [level for level, one in levels.items() if not is_withheld(one.totals[name])]
        if given and len(given) == len(levels) - 1:
            smallest = min(given, key=lambda level: levels[level].totals[name].value or np.inf)
            found[smallest] = _without(found[smallest], [name], min_patients)
    return {level: without_small_remainders(one, min_patients) for level, one in found.items()}


def _without(summary: Summary, names: Collection[str], min_patients: int) -> Summary:
    gap = Estimate.undefined(too_few(min_patients))
    return summary | Summary({name: gap for name in summary.totals if name in names}, {})


def merged_histogram(
    scores: Floats, outcomes: Floats, persons: Integers, min_patients: int, *, by_class: bool
) -> Histogram | None:
    """Neighbouring scores share a bin, at their mean, until it holds enough patients.

    `by_class` asks for enough with a positive outcome, and enough without. None if even one bin
    would hold too few.
    """
    order = np.argsort(-scores)
    classes = outcomes[order] > 0 if by_class else np.zeros(len(order), bool)
    ends = _bin_ends(scores[order], classes, persons[order], min_patients, by_class)
    if not ends:
        return None
    # Rows left over, which have the lowest scores, join the last bin.
    bins = np.searchsorted(ends[:-1], np.arange(len(order)))
    means = sums(bins, scores[order], len(ends)) / np.bincount(bins)
    return Histogram.of(means[bins], outcomes[order], is_rounded=True)


def _bin_ends(
    scores: Floats, classes: Booleans, persons: Integers, min_patients: int, by_class: bool
) -> list[int]:
    """The last row of each bin. Tied scores are never parted."""
    ends, least_rows = [-1], len(scores) / MOST_BINS
    seen: list[set[int]] = [set(), set()]
    is_last_tie = np.diff(scores, append=-np.inf) != 0
    rows = zip(classes.tolist(), persons.tolist(), is_last_tie.tolist(), strict=True)
    for row, (is_positive, person, may_end) in enumerate(rows):
        seen[is_positive].add(person)
        has_enough = min(len(seen[False]), len(seen[by_class])) >= min_patients
        if has_enough and may_end and row - ends[-1] >= least_rows:
            ends.append(row)
            seen = [set(), set()]
    return ends[1:]
