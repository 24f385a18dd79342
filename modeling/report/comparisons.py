"""Which arms are worth comparing, and what a paired difference shows."""

from modeling.evaluation.aggregates import OVERALL, View
from modeling.evaluation.estimates import Result
from modeling.evaluation.results import Key
from modeling.jobs import UNFEDERATED
from modeling.report.subject import Subject

_UNPAIRED = Result(None, reason="the arms had different test rows")


def federated_pairs(subject: Subject) -> list[tuple[str, str]]:
    """Each federated arm with the local and pooled arms of the same model."""
    trained = {
        arm: training
        for arm in subject.main_arms
        if (training := subject.training(arm)) and training.training
    }
    return [
        (arm, reference)
        for arm, ours in trained.items()
        for reference, theirs in trained.items()
        if ours.training not in UNFEDERATED
        and theirs.training in UNFEDERATED
        and ours.model == theirs.model
    ]


def all_pairs(subject: Subject) -> list[tuple[str, str]]:
    """The federated pairs, then the best arm with every other that had the same test rows."""
    best, pairs = subject.best_arm, federated_pairs(subject)
    others = [
        (best, arm)
        for arm in subject.arms
        if (Key(best, subject.mean_place), arm) in subject.evaluation.differences
        and not {(best, arm), (arm, best)} & set(pairs)
    ]
    return pairs + others


def paired(
    subject: Subject, arm: str, reference: str, place: str, metric: str, view: View = OVERALL
) -> Result:
    differences = subject.evaluation.differences.get((Key(arm, place, view), reference), {})
    return differences.get(metric, _UNPAIRED)


def is_clear(difference: Result) -> bool:
    """Whether the interval leaves out 0."""
    low, high = difference.low, difference.high
    return low is not None and high is not None and (low > 0 or high < 0)
