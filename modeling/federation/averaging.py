"""FedAvg and FedProx. A round takes one trip: each client validates the average that it is sent,
then trains on from it."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import NonNegativeFloat

from modeling.federation.method import Hub, Method, Node, Step
from modeling.learning import Arrays, Fit, Search, Stopping
from modeling.networks.descent import Descent, NetworkModel
from modeling.networks.encoding import moments
from modeling.networks.network import Network
from modeling.privacy.aggregation import Aggregation


class FedAvg(Method[NetworkModel], Aggregation):
    def coordinate(self, model: NetworkModel, hub: Hub) -> Fit:
        summed_moments = hub.total("moments", {})["moments"]
        network = model.untrained(hub.inputs, summed_moments, hub.census, hub.seed)
        weights = network.weights()
        stopping = Stopping(hub.census, model.patience)
        width = len(flattened(network, weights))
        for done in range(model.rounds + 1):
            request = weights | {"round": np.array([done + 1])}
            update, totals = self.gather(hub, "descend", request, width)
            if done and stopping.improves(done, totals["loss"].item()):
                network.set_weights(weights)
            if stopping.is_over or done == model.rounds:
                break
            weights = moved(network, weights, update)
        return Fit(network, stopping.best_loss, stopping.best_round)

    def steps(self) -> Mapping[str, Step[NetworkModel]]:
        return {"moments": self._moments, "descend": self._descend}

    def _moments(self, model: NetworkModel, node: Node, arrays: Arrays) -> Arrays:
        return {"moments": moments(node.data.train.x)}

    def _descend(self, model: NetworkModel, node: Node, arrays: Arrays) -> Arrays:
        if "descent" not in node.cache:
            network = model.network(node.data.inputs, node.device)
            network.set_weights(arrays)
            node.cache["descent"] = Descent(model, network, node.data, node.seed)
        descent: Descent = node.cache["descent"]
        descent.network.set_weights(arrays)
        loss = descent.validation_loss()
        if (round_number := arrays["round"].item()) <= model.rounds:
            self._train(descent, round_number)
        network, size = descent.network, node.data.census.size
        update = flattened(network, network.weights()) - flattened(network, arrays)
        return {"loss": np.array([loss]), "update": size * update, "size": np.array([size])}

    def _train(self, descent: Descent, round_number: int) -> None:
        descent.run_round(round_number)


class FedProx(FedAvg):
    mu: Annotated[NonNegativeFloat, Search(1e-4, 1)] = 0.01

    def _train(self, descent: Descent, round_number: int) -> None:
        descent.run_round(round_number, self.mu)


def flattened(network: Network, weights: Arrays) -> NDArray[np.float64]:
    """Those of the weights that are learnt, as one vector."""
    learnt = [weights[name].ravel() for name, _ in network.named_parameters()]
    return np.concatenate(learnt, dtype=np.float64)


def moved(network: Network, weights: Arrays, update: NDArray[np.float64]) -> Arrays:
    names = [name for name, _ in network.named_parameters()]
    ends = np.cumsum([weights[name].size for name in names])
    parts = np.split((flattened(network, weights) + update).astype(np.float32), ends[:-1])
    return weights | {
        name: part.reshape(weights[name].shape) for name, part in zip(names, parts, strict=True)
    }
