"""Gradient-boosted trees. They take missing values as they are."""

from typing import Annotated, Any

import xgboost
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from modeling.learning import Fit, Model, Search, Stopping
from modeling.rows import Dataset, Rows
from modeling.trees import TreePredictor, load_booster

Share = Annotated[float, Field(gt=0, le=1)]


class XGBoost(Model):
    family = "boosted trees"

    rounds: PositiveInt = 900
    patience: PositiveInt = 64
    learning_rate: Annotated[PositiveFloat, Search(0.01, 0.3)] = 0.06
    max_depth: Annotated[PositiveInt, Search(3, 10)] = 6
    min_child_weight: Annotated[NonNegativeFloat, Search(0.5, 100)] = 1
    reg_lambda: Annotated[NonNegativeFloat, Search(1, 1000)] = 150
    subsample: Annotated[Share, Search(0.3, 1)] = 0.5
    colsample_bytree: Annotated[Share, Search(0.1, 1)] = 0.25
    colsample_bynode: Annotated[Share, Search(0.1, 1)] = 0.3
    num_parallel_tree: PositiveInt = 1
    max_bin: Annotated[int, Field(ge=2)] = 64

    def booster_params(self, seed: int, device: str) -> dict[str, Any]:
        own = self.model_dump(exclude={"rounds", "patience"})
        return own | {"objective": "binary:logistic", "seed": seed, "device": device}

    def matrix(self, rows: Rows) -> xgboost.DMatrix:
        return xgboost.QuantileDMatrix(rows.x, rows.y, weight=rows.weight, max_bin=self.max_bin)

    def fit(self, data: Dataset, seed: int, device: str) -> Fit:
        census, train = data.census, self.matrix(data.train)
        # Predicting from a sparse QuantileDMatrix would take longer than growing the tree.
        validation = xgboost.DMatrix(data.validation.x)
        params = self.booster_params(seed, device) | {"base_score": census.positives / census.size}
        booster = xgboost.Booster(params, [train, validation])
        stopping = Stopping(census, self.patience)
        for done in range(self.rounds):
            booster.update(train, done)
            loss = 0.0
            if census.can_validate:
                margins = booster.predict(validation, output_margin=True)
                loss = data.validation.summed_log_loss(margins)
            if not stopping.improves(done + 1, loss) and stopping.is_over:
                break
        best = stopping.best_round
        predictor = TreePredictor(booster[:best], data.inputs)
        return Fit(predictor, stopping.best_loss, best, trees=best * self.num_parallel_tree)

    def load(self, dumped: bytes, inputs: tuple[str, ...], device: str) -> TreePredictor:
        return TreePredictor(load_booster(dumped), inputs)


MODEL = XGBoost
