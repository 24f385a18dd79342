"""Each way to combine updates, against values worked out by hand."""

from types import SimpleNamespace

import numpy as np
import pytest

from icufed.errors import IcufedError, InputError
from modeling.federation.updates import summed
from modeling.privacy.aggregation import Aggregation

UPDATES = [[0, 0], [1, 0], [0, 2], [3, 4], [60, -80]]
SIZES = [1, 1, 2, 2, 4]


def gathered(updates=UPDATES, sizes=SIZES, **settings):
    """The combined update, and how the hub came by the replies."""
    replies = {
        f"client {index}": {"update": size * np.array(update, float), "size": np.array([size])}
        for index, (update, size) in enumerate(zip(updates, sizes, strict=True))
    }
    calls = []
    hub = SimpleNamespace(
        seed=1,
        ask=lambda *_: calls.append("ask") or replies,
        total=lambda *_: calls.append("total") or summed(replies),
    )
    request = {"round": np.array([1])}
    return Aggregation(**settings).gather(hub, "step", request, len(updates[0]))[0], calls


@pytest.mark.parametrize(
    ("settings", "expected", "call"),
    [
        ({}, [24.7, -30.8], "total"),
        # The last update has length 100, and becomes (3, -4).
        ({"update_clip": 5}, [1.9, -0.4], "ask"),
        ({"aggregator": "median"}, [1, 0], "ask"),
        ({"aggregator": "trimmed_mean"}, [4 / 3, 2 / 3], "ask"),
        ({"aggregator": "trimmed_mean", "faulty_clients": 2}, [1, 0], "ask"),
        # Squared distances to the two nearest others add up to 5, 6, 9, 33 and thousands.
        ({"aggregator": "krum"}, [0, 0], "ask"),
    ],
)
def test_the_combined_update(settings, expected, call):
    update, calls = gathered(**settings)
    np.testing.assert_allclose(update, expected)
    assert calls == [call]


def test_krum_counts_n_minus_f_minus_2_neighbours():
    # One neighbour would choose 0, two choose 11 (1 + 4), and three would choose 10.
    update, _ = gathered([[0], [0.5], [10], [11], [13]], aggregator="krum")
    assert update.tolist() == [11]


def test_a_client_without_rows_has_no_vote():
    update, _ = gathered([[1], [2], [9], [0], [0]], [1, 1, 1, 0, 0], aggregator="median")
    assert update.tolist() == [2]


def test_the_papers_noise_has_its_deviation_and_repeats_when_a_round_is_replayed():
    first, again = (gathered([[0] * 5000], [7], update_noise=0.01)[0] for _ in range(2))
    assert first.std() == pytest.approx(0.01, rel=0.05)
    assert first.tolist() == again.tolist()


@pytest.mark.parametrize(("aggregator", "least"), [("median", 3), ("trimmed_mean", 3), ("krum", 5)])
def test_too_few_clients_are_refused(aggregator, least):
    with pytest.raises(InputError, match=f"needs {least} clients"):
        gathered(UPDATES[: least - 1], SIZES[: least - 1], aggregator=aggregator)


@pytest.mark.parametrize(("update", "size"), [([1, 2, 3], 1), ([1, 2], -1)])
def test_a_misshapen_update_is_refused_with_its_clients_name(update, size):
    with pytest.raises(IcufedError, match=r"'client 2'.*misshapen"):
        gathered([[0, 0], [1, 1], update], [1, 1, size], aggregator="median")
