"""What the private methods share: a fixed number of rounds, each answered through the ledger."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveFloat, PositiveInt
from scipy.special import expit

from modeling.arms import Privacy
from modeling.federation.method import Hub, Method, Node, Step
from modeling.learning import Arrays, Model
from modeling.privacy.accounting import Schedule, noise_for
from modeling.privacy.curator import Curator
from modeling.privacy.ledger import BudgetError, Ledger
from modeling.privacy.selection import Bounds
from modeling.rows import Census

CENSUS_STEP, ROUND_STEP, CALIBRATION_STEP = "census", "private_round", "private_calibration"

Rate = Annotated[float, Field(ge=0.001, le=1)]


class PrivateMethod[M: Model](Method[M]):
    """It never reads validation rows, so nothing is stopped early, tuned or personalised."""

    replaces: ClassVar[type[Model]]
    """The hyperparameters of this class are not used."""

    rounds: PositiveInt
    sampling_rate: Rate
    """Each patient's chance to be in a sum."""
    clip: PositiveFloat

    @property
    @abstractmethod
    def schedule(self) -> Schedule: ...

    @abstractmethod
    def run_round(self, model: M, node: Node, curator: Curator, arrays: Arrays) -> Arrays:
        """A reply that depends on the rows only through the curator's noisy sums."""

    @abstractmethod
    def margins(self, model: M, node: Node, arrays: Arrays) -> NDArray[Any]:
        """Of the training rows, under the model that `arrays` holds."""

    def steps(self) -> Mapping[str, Step[M]]:
        """None, so that there is no way past `answer`."""
        return {}

    def answer(
        self,
        model: M,
        node: Node,
        step: str,
        arrays: Arrays,
        *,
        job: str,
        privacy: Privacy,
        bounds: Bounds,
        ledger: Ledger,
    ) -> Arrays:
        noise = ledger.open_account(job, privacy, lambda: noise_for(privacy, self.schedule))
        curator = Curator(node.data.train, bounds, self.schedule, noise)

        def count(labels: NDArray[Any]) -> Arrays:
            return {"census": np.array([*curator.noisy_counts(labels), 0, 0])}

        census = ledger.reply(job, CENSUS_STEP, {}, 1, lambda: count(curator.rows.y))
        if step == CENSUS_STEP:
            return census
        if step == CALIBRATION_STEP:
            return ledger.reply(
                job, step, arrays, 1, lambda: count(expit(self.margins(model, node, arrays)))
            )
        if step == ROUND_STEP:
            size: Arrays = {"size": census["census"].sum(keepdims=True)}
            return ledger.reply(
                job,
                step,
                arrays,
                self.rounds,
                lambda: self.run_round(model, node, curator, arrays | size),
            )
        raise BudgetError(f"Step '{step}' is outside the privacy budget.")

    def calibration_shift(self, hub: Hub, arrays: Arrays) -> float:
        """Clipping shortens the vectors of patients with the rarer label most, which biases the
        scores. Adding this to the log odds brings the mean score back to the prevalence."""
        predicted = Census(*hub.total(CALIBRATION_STEP, arrays)["census"].tolist())
        return hub.census.log_odds - predicted.log_odds
