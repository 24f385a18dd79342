"""The AUROC of all sites' rows together, where no site may show its positives' scores.

Negatives are many, so their bins are narrow. The hub sums those, and each site says how its
positives rank among them on average.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from modeling.evaluation.histogram import Floats, Histogram, round_down

NegativeScores = Mapping[str, Histogram]
"""By arm, of the eligible test windows."""


def all_negatives(sites: Sequence[NegativeScores]) -> NegativeScores:
    arms = [arm for arm in sites[0] if all(arm in site for site in sites)]
    return {arm: Histogram.sum(site[arm] for site in sites) for arm in arms}


def share_outscored(positives: Floats, negatives: Histogram) -> float:
    """The mean share of the negatives that lie below a positive. A tie counts half."""
    below, scores = np.append(0, np.cumsum(negatives.counts)), round_down(positives)
    fewest = below[negatives.scores.searchsorted(scores, "left")]
    most = below[negatives.scores.searchsorted(scores, "right")]
    return float(np.mean(fewest + most) / 2 / below[-1])
