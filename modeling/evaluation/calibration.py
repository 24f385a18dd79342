"""Recalibration by isotonic regression, which suits scores on any scale."""

import numpy as np
from scipy.optimize import isotonic_regression

from modeling.evaluation.histogram import Floats, Histogram


def recalibrated(scores: Floats, validation: Histogram) -> Floats:
    """The risk that each score stood for on the validation rows."""
    fit = isotonic_regression(validation.outcomes / validation.counts, weights=validation.counts)
    corners = np.unique([fit.blocks[:-1], fit.blocks[1:] - 1])
    risks: Floats = np.interp(scores, validation.scores[corners], fit.x[corners])
    return risks


def are_probabilities(scores: Floats) -> bool:
    return bool(((scores >= 0) & (scores <= 1)).all())
