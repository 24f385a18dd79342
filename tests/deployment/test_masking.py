"""Masked sums, with the hub's and the nodes' sides in one process."""

from copy import deepcopy

import numpy as np
import pytest
from flwr.app import Context, Message, RecordDict
from flwr.common import bytes_to_ndarray
from flwr.common.secure_aggregation.secaggplus_constants import RECORD_KEY_CONFIGS, Key, Stage
from hypothesis import given
from hypothesis import strategies as st

from modeling.federation.fixed_point import BASE, LARGEST, from_digits, to_digits
from modeling.federation.masking import masked_reply, masked_total, stage_of
from modeling.federation.messages import Request, content
from modeling.federation.packing import pack, unpack
from modeling.federation.refusals import Code, Refusal
from modeling.federation.updates import require_sound, summed

RESOLUTION = 2.0**-36


def total_of(parts, min_sites=3, alter=lambda stage, configs: None, seen=None):
    contexts = {node: Context(0, node, {}, RecordDict(), {}) for node in range(len(parts))}

    def deliver(message):
        message, node = deepcopy(message), message.metadata.dst_node_id
        alter(stage_of(message), message.content.config_records[RECORD_KEY_CONFIGS])
        answer = lambda asked, _: Message(content(parts[node]), reply_to=asked)  # noqa: E731
        reply = masked_reply(message, contexts[node], answer, min_sites)
        if seen is not None:
            seen.append(reply)
        return reply

    names = {node: f"site {node}" for node in contexts}
    return masked_total(lambda messages: list(map(deliver, messages)), names, Request("sum"))


@given(st.lists(st.floats(-LARGEST, LARGEST), min_size=1, max_size=5))
def test_digits_are_whole_within_the_quantisers_range_and_lose_almost_nothing(values):
    digits, layout = to_digits({"values": np.array(values)})
    assert (digits == np.rint(digits)).all() and np.abs(digits).max() <= BASE / 2
    assert np.abs(from_digits(digits, layout)["values"] - values).max() <= RESOLUTION / 2


@pytest.mark.parametrize("value", [LARGEST * 1.01, -np.inf, np.nan])
def test_a_number_that_would_be_clipped_is_refused(value):
    with pytest.raises(Refusal, match="too_large"):
        to_digits({"values": np.array([0, value])})


@pytest.mark.parametrize("sites", [3, 4])
def test_the_masked_total_is_the_plain_one_from_a_tiny_hessian_to_a_sum_of_squares(sites):
    random = np.random.default_rng(sites)
    parts = [
        {
            "sums": random.normal(size=(20, 3)) * [1e-6, 1, 1e14],
            "single": random.normal(size=7).astype("f4"),
            "count": random.integers(-9, 10**12, 2),
            "none": np.zeros((0, 4)),
        }
        for _ in range(sites)
    ]
    masked, plain = total_of(parts), summed(dict(enumerate(parts)))
    assert masked["count"].tolist() == plain["count"].tolist()
    for name, expected in plain.items():
        assert masked[name].dtype == expected.dtype
        np.testing.assert_allclose(masked[name], expected, rtol=1e-13, atol=sites * RESOLUTION)


def test_what_a_site_sends_is_spread_over_the_whole_range_and_new_each_time():
    seen = []
    for _ in range(2):
        total_of([{"zeros": np.zeros(1000)}] * 3, seen=seen)
    records = [reply.content.config_records[RECORD_KEY_CONFIGS] for reply in seen]
    sent = [one[Key.MASKED_PARAMETERS][1] for one in records if Key.MASKED_PARAMETERS in one]
    assert len(set(sent)) == 6
    assert all(bytes_to_ndarray(one).mean() == pytest.approx(2**39, rel=0.06) for one in sent)
    assert not any(record for reply in seen for record in reply.content.array_records.values())


@pytest.mark.parametrize(("sites", "min_sites"), [(2, 3), (3, 4)])
def test_a_node_refuses_a_sum_of_too_few_sites(sites, min_sites):
    with pytest.raises(Refusal, match="weak_masking"):
        total_of([{"one": np.ones(1)}] * sites, min_sites)


@pytest.mark.parametrize(
    ("at", "key", "change"),
    [
        (Stage.SETUP, Key.THRESHOLD, lambda _: 2),
        (Stage.SETUP, Key.MOD_RANGE, lambda _: 2),
        (Stage.SETUP, Key.CLIPPING_RANGE, lambda _: 8.0),
        (Stage.COLLECT_MASKED_VECTORS, Key.SOURCE_LIST, lambda sources: [sources[0]] * 2),
        (Stage.UNMASK, Key.DEAD_NODE_ID_LIST, lambda _: [1]),
    ],
)
def test_a_node_refuses_terms_that_would_clip_or_reveal_a_part(at, key, change):
    def alter(stage, configs):
        if stage == at:
            configs[key] = change(configs[key])

    with pytest.raises(Refusal, match="weak_masking"):
        total_of([{"one": np.ones(1)}] * 3, alter=alter)


@pytest.mark.parametrize("odd", [{"w": np.ones(1)}, {"w": np.ones((1, 2))}, {"v": np.ones(2)}])
def test_the_site_whose_update_has_another_form_is_named(odd):
    parts = [odd, {"w": np.ones(2)}, {"w": np.ones(2)}]
    for add in (total_of, lambda parts: summed({f"site {n}": one for n, one in enumerate(parts)})):
        with pytest.raises(Refusal, match=r"'site 0'.*misshapen"):
            add(parts)


@pytest.mark.parametrize(
    ("weights", "code"),
    [([1, np.inf], Code.NOT_FINITE), (["1", "2"], Code.NOT_FINITE), ([1.0], Code.MISSHAPEN)],
)
def test_weights_must_come_back_finite_and_in_their_shape(weights, code):
    with pytest.raises(Refusal) as raised:
        require_sound({"w": np.array(weights)}, {"w": np.zeros(2)}, "a")
    assert raised.value.code == code


def test_a_record_is_checked_against_its_type_when_unpacked():
    kind = dict[tuple[str, int | None], np.ndarray]
    packed = pack({("arm", None): np.arange(6.0).reshape(2, 3)})
    assert unpack(packed, kind)["arm", None].tolist() == [[0, 1, 2], [3, 4, 5]]
    as_objects = np.frombuffer(packed["document"].tobytes().replace(b"<f8", b"O"), "u1")
    spoilt = [{"document": as_objects}, {"data": packed["data"][:9]}, pack({"arm": 1}), pack([1])]
    for change in spoilt:
        with pytest.raises(ValueError):
            unpack(packed | change, kind)
