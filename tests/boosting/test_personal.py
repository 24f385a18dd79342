"""A site keeps a change to the shared model only where its validation rows favour it."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit

from modeling.federation.boosting.method import Boosting
from modeling.federation.method import Node
from tests.boosting.federations import MODEL, federated, patients, site


@pytest.fixture(scope="module")
def shared():
    return federated([site(600, seed=1), site(600, seed=2)]).predictor


def personalised(shared, data, **settings):
    return Boosting(**settings).personalise(MODEL, Node(data, 1, "cpu"), shared)


def test_a_site_with_another_prevalence_is_recalibrated(shared):
    own = personalised(shared, site(400, seed=3, intercept=-0.5), own_share=0)
    test = patients(2000, seed=4, intercept=-0.5)
    assert own.score(test.x).mean() == pytest.approx(test.y.mean(), abs=0.03)
    assert shared.score(test.x).mean() < test.y.mean() - 0.1


def test_a_site_where_lactate_means_something_else_blends_in_its_own_model(shared):
    before = shared.dump()
    data = site(400, seed=3, lactate_effect=-1)
    own = personalised(shared, data, own_share=0.7)
    test = patients(2000, seed=4, lactate_effect=-1)
    assert own.summed_log_loss(test) < 0.8 * shared.summed_log_loss(test)
    assert shared.dump() == before
    alone = MODEL.fit(data, 1, "cpu").predictor
    blend = 0.3 * logit(shared.score(test.x)) + 0.7 * logit(alone.score(test.x))
    assert np.ptp(logit(own.score(test.x)) - blend) < 1e-3


@pytest.mark.parametrize("difference", [{"intercept": -0.5}, {"lactate_effect": -1}])
def test_a_difference_that_validation_does_not_confirm_is_dropped(shared, difference):
    data = replace(site(400, seed=3, **difference), validation=patients(200, seed=5))
    assert personalised(shared, data) is shared


def test_sites_like_the_others_lose_nothing(shared):
    test = patients(2000, seed=4)
    losses = [personalised(shared, site(150, seed)).summed_log_loss(test) for seed in range(10, 18)]
    assert np.mean(losses) < 1.003 * shared.summed_log_loss(test)


def test_too_few_validation_patients_decide_nothing(shared):
    data = replace(site(400, seed=3, intercept=1), validation=patients(9, seed=5, intercept=1))
    assert personalised(shared, data) is shared
