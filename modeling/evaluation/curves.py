"""Curves from histograms, so that one site's and the pooled ones are made in the same way."""

from typing import NamedTuple

import numpy as np

from modeling.evaluation.histogram import Floats, Histogram, at_or_above, sums

RELIABILITY_GROUPS = 10
_CURVE_POINTS = 200


class Curve(NamedTuple):
    x: Floats
    y: Floats


def roc(histogram: Histogram) -> Curve:
    true_positives, alerts = _corners(histogram)
    false_positives = alerts - true_positives
    return Curve(
        np.append(0, false_positives / false_positives[-1]),
        np.append(0, true_positives / true_positives[-1]),
    )


def precision_recall(histogram: Histogram) -> Curve:
    true_positives, alerts = _corners(histogram)
    return Curve(true_positives / true_positives[-1], true_positives / alerts)


def reliability(histogram: Histogram) -> Curve:
    """The mean score and the observed risk of each tenth of the rows. Ties stay together."""
    counts = histogram.counts
    middle = (np.cumsum(counts) - counts / 2) / counts.sum()
    group = (middle * RELIABILITY_GROUPS).astype(np.intp)
    rows, expected, observed = (
        sums(group, values, RELIABILITY_GROUPS)[np.unique(group)]
        for values in (counts, counts * histogram.scores, histogram.outcomes)
    )
    return Curve(expected / rows, observed / rows)


def net_benefit(histogram: Histogram, risks: Floats) -> Curve:
    """Vickers and Elkin's decision curve: act where the score reaches each risk."""
    first = np.searchsorted(histogram.scores, risks)
    true_positives = np.append(at_or_above(histogram.outcomes), 0)[first]
    false_positives = np.append(at_or_above(histogram.counts), 0)[first] - true_positives
    benefit = true_positives - false_positives * risks / (1 - risks)
    return Curve(risks, benefit / histogram.counts.sum())


def cumulative(histogram: Histogram) -> Curve:
    """The share of rows at or below each value."""
    return Curve(histogram.scores, np.cumsum(histogram.counts) / histogram.counts.sum())


def _corners(histogram: Histogram) -> tuple[Floats, Floats]:
    """True positives and alerts as the threshold falls, at a few hundred thresholds at most."""
    true_positives, alerts = np.cumsum(histogram.outcomes[::-1]), np.cumsum(histogram.counts[::-1])
    progress = true_positives / true_positives[-1] + alerts / alerts[-1]
    kept = np.unique(np.searchsorted(progress, np.linspace(0, 2, _CURVE_POINTS)))
    return true_positives[kept], alerts[kept]
