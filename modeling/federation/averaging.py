"""FedAvg and FedProx. A round takes one trip: each client validates the average that it is sent,
then trains on from it."""

from collections.abc import Mapping, Sequence
from typing import Annotated

import numpy as np
from pydantic import NonNegativeFloat

from modeling.federation.method import Hub, Method, Node, Step
from modeling.learning import Arrays, Fit, Search, Stopping
from modeling.networks.descent import Descent, NetworkModel
from modeling.networks.encoding import moments


class FedAvg(Method[NetworkModel]):
    def coordinate(self, model: NetworkModel, hub: Hub) -> Fit:
        summed_moments = hub.total("moments", {})["moments"]
        network = model.untrained(hub.inputs, summed_moments, hub.census, hub.seed)
        weights = network.weights()
        stopping = Stopping(hub.census, model.patience)
        for done in range(model.rounds + 1):
            replies = list(hub.ask("descend", weights | {"round": np.array([done + 1])}).values())
            if done and stopping.improves(done, sum(reply["loss"].item() for reply in replies)):
                network.set_weights(weights)
            if stopping.is_over or done == model.rounds:
                break
            weights = weights | averaged([reply for reply in replies if reply["size"].item()])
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
        reply: Arrays = {"loss": np.array([descent.validation_loss()])}
        if (round_number := arrays["round"].item()) > model.rounds:
            return reply
        self._train(descent, round_number)
        weights = descent.network.weights()
        learnt = {name: weights[name] for name, _ in descent.network.named_parameters()}
        return reply | learnt | {"size": np.array([node.data.census.size])}

    def _train(self, descent: Descent, round_number: int) -> None:
        descent.run_round(round_number)


class FedProx(FedAvg):
    mu: Annotated[NonNegativeFloat, Search(1e-4, 1)] = 0.01

    def _train(self, descent: Descent, round_number: int) -> None:
        descent.run_round(round_number, self.mu)


def averaged(replies: Sequence[Arrays]) -> Arrays:
    """The clients' weights, each counting for its share of the training windows."""
    sizes = [reply["size"].item() for reply in replies]
    return {
        name: np.average([reply[name] for reply in replies], 0, sizes).astype(np.float32)
        for name in sorted(replies[0].keys() - {"loss", "size"})
    }
