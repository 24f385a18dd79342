"""Bagging: every client boosts on from the shared ensemble, which then takes all their trees."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import xgboost
from pydantic import PositiveInt

from modeling.federation.ensemble import Ensemble, pack, unpack
from modeling.federation.method import Hub, Method, Node, Step
from modeling.learning import Arrays, Fit, Search, Stopping, round_seed
from modeling.models.xgboost import XGBoost
from modeling.rows import Census, Rows
from modeling.trees import Tree, scaled, trees_of


class Bagging(Method[XGBoost]):
    """A client's trees count for its share of the training windows, so the shares of a round add
    up to one step of the learning rate, however many clients there are."""

    rounds: PositiveInt = 50
    patience: PositiveInt = 4
    local_rounds: PositiveInt = 10

    def coordinate(self, model: XGBoost, hub: Hub) -> Fit:
        ensemble = Ensemble(self._intercept(hub.census))
        stopping = Stopping(hub.census, self.patience)
        for done in range(self.rounds + 1):
            replies = hub.ask("boost", ensemble.arrays())
            loss = sum(reply["loss"].item() for reply in replies.values())
            if done and stopping.improves(done, loss):
                best, following = ensemble, replies
            if stopping.is_over or done == self.rounds:
                break
            ensemble = ensemble.with_batch(
                [
                    tree
                    for reply in replies.values()
                    for tree in self._contribution(reply, hub.census)
                ]
            )
        shared = best.predictor(hub.inputs)
        personalised = {
            client: best.with_batch(trees).predictor(hub.inputs)
            for client, trees in self._own_trees(following).items()
        }
        trees = shared.booster.num_boosted_rounds()
        return Fit(shared, stopping.best_loss, stopping.best_round, trees, personalised)

    def steps(self) -> Mapping[str, Step[XGBoost]]:
        return {"boost": self._boost}

    def _boost(self, model: XGBoost, node: Node, arrays: Arrays) -> Arrays:
        """The validation loss of the ensemble as it came, and this client's next trees."""
        ensemble, census = Ensemble.from_arrays(arrays), node.data.census
        train_margins, validation_margins = ensemble.margins(node)
        loss = self._reweighted(node.data.validation, census).summed_log_loss(validation_margins)
        trees: list[Tree] = []
        if len(node.data.train):
            if "matrix" not in node.cache:
                node.cache["matrix"] = model.matrix(self._reweighted(node.data.train, census))
            matrix = node.cache["matrix"]
            matrix.set_base_margin(train_margins)
            params = self._params(model, round_seed(node.seed, len(ensemble.batches)), node.device)
            trees = trees_of(xgboost.train(params | {"base_score": 0.5}, matrix, self.local_rounds))
        return {"loss": np.array([loss]), "size": np.array([census.size]), "trees": pack(trees)}

    def _intercept(self, census: Census) -> float:
        return census.log_odds

    def _params(self, model: XGBoost, seed: int, device: str) -> dict[str, Any]:
        return model.booster_params(seed, device)

    def _reweighted(self, rows: Rows, census: Census) -> Rows:
        return rows

    def _contribution(self, reply: Arrays, census: Census) -> list[Tree]:
        return [scaled(tree, reply["size"].item() / census.size) for tree in unpack(reply["trees"])]

    def _own_trees(self, replies: Mapping[str, Arrays]) -> dict[str, list[Tree]]:
        return {}


class PaperBagging(Bagging):
    """As the weaning paper ran it. Every tree counts in full, each client balances its classes
    (so scores are not calibrated), and each is scored after one more round of its own."""

    local_rounds: PositiveInt = 1
    num_parallel_tree: Annotated[PositiveInt, Search(1, 16)] = 9

    def _intercept(self, census: Census) -> float:
        return 0.0

    def _params(self, model: XGBoost, seed: int, device: str) -> dict[str, Any]:
        return model.booster_params(seed, device) | {"num_parallel_tree": self.num_parallel_tree}

    def _reweighted(self, rows: Rows, census: Census) -> Rows:
        ratio = census.negatives / census.positives if census.can_train else 1
        return replace(rows, weight=np.where(rows.y == 1, rows.weight * ratio, rows.weight))

    def _contribution(self, reply: Arrays, census: Census) -> list[Tree]:
        return unpack(reply["trees"])

    def _own_trees(self, replies: Mapping[str, Arrays]) -> dict[str, list[Tree]]:
        return {client: unpack(reply["trees"]) for client, reply in replies.items()}
