"""Federations of rows in memory, which record every reply."""

import numpy as np
from scipy.special import expit

from modeling.federation.boosting.method import Boosting
from modeling.federation.method import Node
from modeling.federation.updates import summed
from modeling.models.xgboost import XGBoost
from modeling.rows import Census, Dataset, Rows

INPUTS = ("x_heart_rate", "x_lactate", "x_temp", "x_noise")
HOURS = 5
MODEL = XGBoost(
    learning_rate=0.1, reg_lambda=10, subsample=1, colsample_bytree=1, colsample_bynode=1
)


def patients(count, seed, intercept=-2.0, lactate_effect=1.0):
    random, size = np.random.default_rng(seed), count * HOURS
    x = random.normal([85, 2, 37, 0], [15, 1, 1, 1], (size, 4)).astype(np.float32)
    margins = intercept + (x[:, 0] - 85) / 15 + lactate_effect * (x[:, 1] - 2)
    x[random.random(size) < 0.5, 2] = np.nan
    y = (random.random(size) < expit(margins)).astype(np.float32)
    return Rows(x, y, np.ones_like(y), np.arange(size) // HOURS)


def site(count, seed, **risk):
    return Dataset(INPUTS, patients(count, seed, **risk), patients(count // 2, seed + 100, **risk))


class RecordingHub:
    inputs, seed = INPUTS, 1

    def __init__(self, sites, method, model=MODEL):
        self.method, self.model, self.asked, self.totalled = method, model, [], []
        self.nodes = {f"site {at}": Node(data, 1, "cpu") for at, data in enumerate(sites)}
        self.census = Census(*np.sum([data.census for data in sites], axis=0))

    def ask(self, step, arrays):
        self.asked.append(self._replies(step, arrays))
        return self.asked[-1]

    def total(self, step, arrays):
        self.totalled.append(self._replies(step, arrays))
        return summed(self.totalled[-1])

    def fit(self):
        return self.method.coordinate(self.model, self)

    def _replies(self, step, arrays):
        run = self.method.steps()[step]
        return {name: run(self.model, node, arrays) for name, node in self.nodes.items()}


def federated(sites, model=MODEL, **settings):
    return RecordingHub(sites, Boosting(**{"shapes_per_round": 8} | settings), model).fit()
