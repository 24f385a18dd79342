import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression

from benchmarks.bootstrap import scikit_learn_draws
from modeling.evaluation import curves
from modeling.evaluation.bootstrap import ClusterBootstrap
from modeling.evaluation.calibration import recalibrated
from modeling.evaluation.estimates import Estimate
from modeling.evaluation.histogram import RELATIVE_BIN_WIDTH, Histogram, round_down
from modeling.evaluation.ranking import areas, auroc_rounding_bound

ANY_SCORE = st.floats(-1e6, 1e6, allow_subnormal=False)
SCORE = st.integers(0, 4).map(float) | ANY_SCORE
ROWS = st.lists(st.tuples(st.booleans(), SCORE), min_size=2, max_size=60)


def columns(rows):
    labels, scores = map(np.array, zip(*rows, strict=True))
    assume(0 < labels.sum() < len(labels))
    return labels, scores


@given(ROWS)
def test_areas_agree_with_scikit_learn_ties_included(rows):
    labels, scores = columns(rows)
    assert areas(Histogram.of(scores, labels))[0] == pytest.approx(
        metrics.roc_auc_score(labels, scores), abs=1e-9
    )
    expected = metrics.average_precision_score(labels, scores)
    assert areas(Histogram.of(scores, labels))[1] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("labels", [[], [True, True], [False, False]])
def test_one_class_has_no_area(labels):
    scores = np.arange(len(labels), dtype=float)
    assert np.isnan(areas(Histogram.of(scores, np.array(labels)))).all()


@given(ROWS)
def test_rounding_moves_auroc_by_no_more_than_the_stated_bound(rows):
    labels, scores = columns(rows)
    halves = [Histogram.of(scores[i::2], labels[i::2], is_rounded=True) for i in (0, 1)]
    summed = Histogram.sum(halves)
    assert (
        abs(areas(summed)[0] - areas(Histogram.of(scores, labels))[0])
        <= auroc_rounding_bound(summed) + 1e-12
    )


@given(st.lists(ANY_SCORE | st.floats(0, 1, allow_subnormal=False), min_size=1))
def test_the_grid_keeps_order_and_is_fine_at_any_scale(values):
    scores = np.sort(values)
    edges = round_down(scores)
    assert (np.diff(edges) >= 0).all()
    assert (edges <= scores).all()
    assert (scores - edges <= np.abs(scores) * RELATIVE_BIN_WIDTH).all()


def test_the_grid_keeps_points_and_hours_and_tells_saturated_risks_apart():
    assert (round_down(np.arange(8193.0)) == np.arange(8193)).all()
    assert len(set(round_down(np.array([0.999998, 0.999999, 1.0])))) == 3


@pytest.mark.parametrize("decimals", [1, 12])
def test_the_bootstrap_gives_the_draws_and_interval_of_a_scikit_learn_loop(decimals):
    generator = np.random.default_rng(1)
    cluster = np.sort(np.append(np.arange(40), generator.integers(40, size=300)))
    labels = generator.random(len(cluster)) < 0.2
    scores = (generator.random(len(cluster)) + 0.3 * labels).round(decimals)

    ours = ClusterBootstrap(40, draws=100, seed=2026).areas(cluster, labels, scores)

    theirs = scikit_learn_draws(cluster, labels, scores, draws=100, seed=2026)
    for draws, expected in zip(ours, theirs, strict=True):
        assert draws[1:] == pytest.approx(expected, abs=1e-9)
        interval = np.percentile(expected, [2.5, 97.5])
        assert Estimate(draws).result()[1:3] == pytest.approx(interval, abs=1e-9)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 9)), min_size=1, max_size=12))
def test_bootstrapped_quantiles_and_totals_are_those_of_the_resampled_rows(rows):
    cluster, values = map(np.array, zip(*rows, strict=True))
    bootstrap = ClusterBootstrap(6, draws=10, seed=3)
    [quartiles] = bootstrap.quantiles(cluster, values.astype(float), [0.25])
    [totals] = bootstrap.totals([np.bincount(cluster, values, 6)])
    generator = np.random.default_rng(3)
    for draw in range(1, 11):
        drawn = np.concatenate([values[cluster == c] for c in generator.integers(6, size=6)])
        expected = np.quantile(drawn, 0.25) if len(drawn) else np.nan
        assert quartiles[draw] == pytest.approx(expected, nan_ok=True)
        assert totals[draw] == drawn.sum()


def test_reliability_and_recalibration_agree_with_scikit_learn():
    generator = np.random.default_rng(2)
    scores, unseen = generator.random((2, 500))
    labels = generator.random(500) < scores**2
    histogram = Histogram.of(scores, labels)

    observed, expected = calibration_curve(labels, scores, n_bins=10, strategy="quantile")
    assert np.allclose(curves.reliability(histogram), (expected, observed), rtol=0, atol=1e-9)
    isotonic = IsotonicRegression(out_of_bounds="clip").fit(scores, labels)
    assert recalibrated(unseen, histogram) == pytest.approx(isotonic.predict(unseen), abs=1e-9)


def test_net_benefit_weighs_false_positives_by_the_odds_of_the_threshold():
    histogram = Histogram.of(np.array([0.1, 0.2, 0.3, 0.9]), np.array([0, 0, 1, 1]))
    benefit = curves.net_benefit(histogram, np.array([0, 0.2, 0.5, 0.95])).y
    assert benefit == pytest.approx([2 / 4, (2 - 1 / 4) / 4, 1 / 4, 0])
