"""Permutation importance: one measure for every model, made of sums that each client computes."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modeling.inputs import positions_by_variable
from modeling.learning import Predictor
from modeling.rows import Rows

MAX_ROWS = 4000


def importance(validations: Sequence[tuple[Predictor, Rows]], seed: int) -> dict[str, float]:
    """By variable, largest first: the rise in mean log loss when its columns are shuffled together.

    `validations` pairs each client's validation rows with the model that it uses.
    """
    stride = math.ceil(sum(len(rows) for _, rows in validations) / MAX_ROWS)
    rises: dict[str, float] = defaultdict(float)
    size = 0.0
    for predictor, all_rows in validations:
        if not len(all_rows):
            continue
        rows = all_rows[::stride]
        size += float(rows.weight.sum())
        intact = predictor.summed_log_loss(rows)
        order = np.random.default_rng(seed).permutation(len(rows))
        for variable, columns in positions_by_variable(predictor.inputs).items():
            x = rows.x.copy()
            x[:, columns] = x[:, columns][order]
            rises[variable] += predictor.summed_log_loss(replace(rows, x=x)) - intact
    return {name: rises[name] / size for name in sorted(rises, key=lambda name: -rises[name])}
