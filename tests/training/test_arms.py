"""Mistakes in a study's arms are named before anything is built."""

import pytest
from pydantic import ValidationError

from modeling.arms import TrainingPlan

POOLED = {"model": "xgboost", "training": "pooled"}


@pytest.mark.parametrize(
    ("arms", "message"),
    [
        ({"a": POOLED | {"model": "XGBost"}}, "Did you mean 'xgboost'"),
        ({"a": {"model": "lstm"}}, "one of local, pooled, fedavg, fedprox, federated."),
        ({"a": POOLED | {"training": "fedavg"}}, "not 'fedavg'"),
        ({"a": {"model": "random_forest", "training": "federated"}}, "one of local, pooled, not"),
        ({"a": POOLED | {"params": {"max_dept": 3}}}, "Did you mean 'max_depth'"),
        ({"a": POOLED | {"params": {"learning_rate": -1}}}, "'learning_rate': .* greater than 0"),
        ({"a": {"model": "lstm", "training": "fedavg", "params": {"mu": 1}}}, "parameter 'mu'"),
        ({"a": {"model": "sofa", "training": "pooled"}}, "'sofa' is not trained"),
        ({"a": POOLED | {"leaks": {"contamination": 30}}}, "less than or equal to 1"),
        ({"local@a": POOLED}, "also names a folder"),
        ({"../a": POOLED}, "also names a folder"),
        ({"control_random": POOLED}, "always run"),
    ],
)
def test_a_wrong_arm_is_explained(arms, message):
    with pytest.raises(ValidationError, match=message):
        TrainingPlan(task="sepsis_vitals", arms=arms)


def test_weaning_has_no_sepsis_scores():
    with pytest.raises(ValidationError, match="weaning has no horizon and no sofa"):
        TrainingPlan(task="weaning", arms={"a": {"model": "sofa"}})
