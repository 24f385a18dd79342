"""The rounds of federated boosting. Each takes two trips: one for shapes, one for sums."""

import math
from collections.abc import Mapping
from typing import Annotated

import numpy as np
from pydantic import Field, PositiveInt
from scipy.special import expit

from icufed.errors import InputError
from modeling.federation.boosting.leaves import boosted, leaf_sums
from modeling.federation.boosting.personal import personalised
from modeling.federation.boosting.proposals import Grower, Pruner
from modeling.federation.boosting.shapes import Shape, pack_shapes, unpack_shapes
from modeling.federation.ensemble import Ensemble
from modeling.federation.method import Hub, Method, Node, Step
from modeling.federation.refusals import Code, Refusal
from modeling.learning import Arrays, Fit, Predictor, Stopping, round_seed
from modeling.models.xgboost import XGBoost
from modeling.trees import Tree, TreePredictor, assemble, without_statistics


class Boosting(Method[XGBoost]):
    open_steps = ("propose",)

    rounds: PositiveInt = 28
    patience: PositiveInt = 2
    shapes_per_round: PositiveInt = 32
    """Over all sites. The sums grow with the square of the leaves in a round."""
    max_leaves: PositiveInt = 16
    min_patients: PositiveInt = 10
    """Of the proposing site's own, in every leaf and on each side of every threshold."""
    own_share: Annotated[float, Field(ge=0, le=1)] = 0.5
    """Of a site's own model in its personalised one. With 0, no site trains its own."""

    def coordinate(self, model: XGBoost, hub: Hub) -> Fit:
        ensemble = Ensemble(hub.census.log_odds)
        stopping = Stopping(hub.census, self.patience)
        trees: list[Tree] = []
        for done in range(self.rounds + 1):
            shapes = self.gather_shapes(hub, ensemble) if done < self.rounds else []
            totals = hub.total("sum_leaves", ensemble.arrays() | {"shapes": pack_shapes(shapes)})
            if done and stopping.improves(done, totals["loss"].item()):
                kept = len(trees)
            if stopping.is_over:
                break
            batch = boosted(shapes, totals, model)
            trees += batch
            ensemble = ensemble.with_batch([without_statistics(tree) for tree in batch])
        booster = assemble(trees[:kept], len(hub.inputs), expit(ensemble.intercept))
        return Fit(
            TreePredictor(booster, hub.inputs), stopping.best_loss, stopping.best_round, kept
        )

    def gather_shapes(self, hub: Hub, ensemble: Ensemble) -> list[Shape]:
        """The next batch. The rest of a round does not depend on where its shapes came from."""
        replies = hub.ask("propose", ensemble.arrays() | {"size": np.array([hub.census.size])})
        shapes = []
        for client, reply in replies.items():
            try:
                shapes += unpack_shapes(reply["shapes"], len(hub.inputs), self.max_leaves)
            except (KeyError, ValueError) as error:
                raise Refusal(Code.MISSHAPEN, client) from error
        if not shapes and not ensemble.batches:
            raise InputError(
                f"No client could grow a tree with {self.min_patients} of its patients in every "
                "leaf. Use larger clients, or lower min_patients or min_child_weight."
            )
        # Shares are rounded up, so many small sites would swell the batch.
        random = np.random.default_rng(round_seed(hub.seed, len(ensemble.batches)))
        return [shapes[index] for index in random.permutation(len(shapes))[: self.shapes_per_round]]

    def personalise(self, model: XGBoost, node: Node, shared: Predictor) -> Predictor:
        assert isinstance(shared, TreePredictor)
        return personalised(shared, model, node, self.own_share, self.min_patients)

    def steps(self) -> Mapping[str, Step[XGBoost]]:
        return {"propose": self._propose, "sum_leaves": self._sum_leaves}

    def _propose(self, model: XGBoost, node: Node, arrays: Arrays) -> Arrays:
        """This site's share of the round's shapes, which is its share of the training windows."""
        ensemble, census = Ensemble.from_arrays(arrays), node.data.census
        if not census.can_train:
            return {"shapes": pack_shapes([])}
        if "grower" not in node.cache:
            node.cache["grower"] = Grower(model, node.data.train, node.seed)
            node.cache["pruner"] = Pruner(node.data.train, self.min_patients)
        # Sites draw different columns, so that their shapes differ.
        seed = round_seed(node.seed + int(census.size), len(ensemble.batches))
        params = model.booster_params(seed, node.device)
        params |= {"max_leaves": self.max_leaves, "grow_policy": "lossguide"}
        count = math.ceil(self.shapes_per_round * census.size / arrays["size"].item())
        margins, _ = ensemble.margins(node)
        trees = node.cache["grower"].trees(params, margins, count, turn=len(ensemble.batches))
        return {"shapes": pack_shapes(node.cache["pruner"].shapes(trees))}

    def _sum_leaves(self, model: XGBoost, node: Node, arrays: Arrays) -> Arrays:
        """The sums for a batch of shapes, and the validation loss of the ensemble without them."""
        train_margins, validation_margins = Ensemble.from_arrays(arrays).margins(node)
        shapes = unpack_shapes(arrays["shapes"], len(node.data.inputs), self.max_leaves)
        sums = leaf_sums(shapes, node.data.train, train_margins)
        return sums | {"loss": np.array([node.data.validation.summed_log_loss(validation_margins)])}
