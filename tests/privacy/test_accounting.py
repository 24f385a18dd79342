"""The noise that a budget calls for, against calculations that do not use Opacus."""

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import kstest, norm

from modeling.arms import Privacy
from modeling.privacy import entropy
from modeling.privacy.accounting import COUNTS, Noise, Schedule, epsilon_of, noise_for


def gaussian_epsilon(mu, delta):
    """Exact for one Gaussian release whose sensitivity is `mu` deviations (Balle and Wang)."""

    def delta_at(epsilon):
        return norm.cdf(mu / 2 - epsilon / mu) - np.exp(epsilon) * norm.cdf(-mu / 2 - epsilon / mu)

    return brentq(lambda epsilon: delta_at(epsilon) - delta, 0, 200)


@pytest.mark.parametrize("epsilon", [0.1, 1, 8, 50])
def test_without_sampling_the_exact_epsilon_is_just_within_the_budget(epsilon):
    noise = noise_for(Privacy(epsilon=epsilon), Schedule(1, 30))
    mu = np.sqrt(30 / noise.of_sums**2 + COUNTS / noise.of_counts**2)
    assert 0.97 * epsilon < gaussian_epsilon(mu, 1e-5) <= epsilon


def test_with_sampling_the_noise_passes_a_simulation_of_the_privacy_loss():
    privacy, (rate, sums) = Privacy(epsilon=2, delta=0.01), Schedule(0.1, 40)
    sigma, counts = noise_for(privacy, Schedule(rate, sums))
    random, draws = np.random.default_rng(0), 200_000
    seen = random.normal(random.random((draws, sums)) < rate, sigma)
    losses = np.log1p(rate * np.expm1((2 * seen - 1) / (2 * sigma**2))).sum(axis=1)
    losses += random.normal(COUNTS / counts**2 / 2, np.sqrt(COUNTS) / counts, draws)
    delta = np.maximum(0, -np.expm1(privacy.epsilon - losses)).mean()
    assert 0.85 * privacy.delta < delta <= privacy.delta


def test_the_counts_are_charged():
    privacy, schedule = Privacy(epsilon=1), Schedule(1, 1)
    spent = epsilon_of(Noise(of_sums=1e4, of_counts=5), schedule, privacy)
    assert spent == pytest.approx(gaussian_epsilon(np.sqrt(2) / 5, 1e-5), abs=0.02)


def test_the_system_generator_gives_normal_draws():
    # A correct generator fails this once in a billion runs.
    assert kstest(entropy.normal(100_000), "norm").pvalue > 1e-9
