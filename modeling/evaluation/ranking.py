"""AUROC and AUPRC, as scikit-learn defines them. One class alone gives NaN."""

import numpy as np

from modeling.evaluation.histogram import Floats, Histogram


def areas(histogram: Histogram) -> tuple[float, float]:
    positives = histogram.outcomes[::-1]
    negatives = histogram.counts[::-1] - positives
    under_roc, under_precision_recall = areas_from_steps(positives, negatives, tied=negatives)
    return float(under_roc), float(under_precision_recall)


def areas_from_steps(positives: Floats, negatives: Floats, tied: Floats) -> tuple[Floats, Floats]:
    """Both areas, from the rows that each lowering of the threshold takes in.

    A step's positives all have its lowest score, as have `tied` of its negatives. The arrays may
    have one column per sample.
    """
    true_positives, false_positives = np.cumsum(positives, axis=0), np.cumsum(negatives, axis=0)
    all_positives = true_positives[-1:].sum(axis=0)
    pairs = all_positives * false_positives[-1:].sum(axis=0)
    misordered = _dot(positives, false_positives) - _dot(positives, tied) / 2
    precision = true_positives / np.maximum(true_positives + false_positives, 1)
    with np.errstate(invalid="ignore", divide="ignore"):
        average_precision = _dot(positives, precision) / all_positives
        return 1 - misordered / pairs, np.where(pairs > 0, average_precision, np.nan)


def auroc_rounding_bound(histogram: Histogram) -> float:
    """The most that rounding can have moved AUROC: half the pairs that share a bin."""
    positives, negatives = histogram.outcomes, histogram.counts - histogram.outcomes
    pairs = positives.sum() * negatives.sum()
    return float(positives @ negatives / pairs / 2) if histogram.is_rounded and pairs else 0.0


def _dot(first: Floats, second: Floats) -> Floats:
    products: Floats = np.einsum("i...,i...->...", first, second)
    return products
