"""Record every byte that reaches the hub's server, and search it for what must not be there."""

import re

import grpc
import numpy as np
import polars as pl
from flwr.common import bytes_to_ndarray
from flwr.common.secure_aggregation.secaggplus_constants import RECORD_KEY_CONFIGS, Key
from flwr.proto.message_pb2 import PushObjectRequest
from flwr.supercore.inflatable.inflatable_object import get_object_type_from_object_content
from flwr.supercore.inflatable.inflatable_utils import inflate_object_from_contents

from flows.deployment import fleet
from tests.deployment.rig import ID_OFFSETS, TASK


class Wire:
    def __init__(self, monkeypatch):
        self.calls = calls = []

        class Recording(fleet.NodeAuthServerInterceptor):
            def intercept_service(self, continuation, details):
                handler = super().intercept_service(continuation, details)
                method = details.method.rpartition("/")[2]
                calls.append((method, repr(details.invocation_metadata).encode()))

                def read(raw):
                    calls.append((f"{method} body", raw))
                    return handler.request_deserializer(raw)

                return grpc.unary_unary_rpc_method_handler(
                    handler.unary_unary, read, handler.response_serializer
                )

        monkeypatch.setattr(fleet, "NodeAuthServerInterceptor", Recording)

    @property
    def methods(self):
        return {method.split()[0] for method, _ in self.calls}

    @property
    def everything(self):
        return b"".join(raw for _, raw in self.calls)

    @property
    def masked_vectors(self):
        messages = [self.reply(name) for name in self.replies]
        records = [one.content.config_records for one in messages if one.has_content()]
        stages = [record.get(RECORD_KEY_CONFIGS, {}) for record in records]
        return [
            bytes_to_ndarray(stage[Key.MASKED_PARAMETERS][-1])
            for stage in stages
            if Key.MASKED_PARAMETERS in stage
        ]

    @property
    def all_but_masked_vectors(self):
        """A masked number is five random bytes beside three zeros, and so is a float32 in eight.

        Among all the numbers of a study, one equals some prediction in one run of twenty.
        """
        sent = self.everything
        for vector in self.masked_vectors:
            sent = sent.replace(vector.tobytes(), b"")
        return sent

    @property
    def replies(self):
        """Their SHA-256."""
        kinds = {name: get_object_type_from_object_content(part) for name, part in self._parts()}
        return {name for name, kind in kinds.items() if kind == "Message"}

    def reply(self, name):
        return inflate_object_from_contents(name, dict(self._parts()), keep_object_contents=True)

    def _parts(self):
        for method, raw in self.calls:
            if method == "PushObject body":
                push = PushObjectRequest.FromString(raw)
                yield push.object_id, push.object_content


def leaks(sent, sites):
    """The kinds of a site's secrets that these bytes hold, in binary at any offset or as text."""
    words = np.concatenate(
        [np.frombuffer(sent, "u8", (len(sent) - at) // 8, at) for at in range(8)]
    )
    words.sort()
    numbers = {number.decode() for number in re.findall(rb"\d[\d.]{6,}", sent)}
    found = set()
    for site in sites:
        for kind, (binary, texts) in _secrets(site).items():
            patterns = np.sort(np.concatenate([one.view("u8").ravel() for one in binary]))
            places = np.searchsorted(words, patterns).clip(max=len(words) - 1)
            if (words[places] == patterns).any() or numbers.intersection(texts):
                found.add(kind)
    return found


def _secrets(site):
    rows = pl.read_parquet(site.features(TASK))
    ids = np.concatenate([rows[key].unique().to_numpy() for key in ID_OFFSETS])
    # Temperatures stand for their rows, as they are seldom round numbers.
    x = rows.select("^x_temp.*$").to_numpy().astype("f4")
    values = np.unique(x[_is_telling(x)])
    found = {
        "id": ([ids, ids.astype("f8")], map(str, ids)),
        "row": ([values.astype("f8"), _pairs(x), _pairs(x.T)], map(repr, values.tolist())),
    }
    if site.predictions.exists():
        scores = pl.read_parquet(site.predictions)["score"].to_numpy()
        single = np.unique(scores[_is_telling(scores)])
        texts = [*map(repr, single.tolist()), *pl.Series(single, dtype=pl.Float32).cast(pl.String)]
        found["prediction"] = ([single, _pairs(scores.astype("f4")[np.newaxis])], texts)
    return found


def _is_telling(values):
    """Numbers of few binary digits, such as 80 or the edge of a bin, turn up anywhere."""
    return np.frexp(values)[0] * 2**16 % 1 > 0


def _pairs(rows):
    """Four bytes would match by chance, so single precision is sought in pairs."""
    pairs = np.stack([rows[:, :-1].ravel(), rows[:, 1:].ravel()], axis=1)
    return pairs[_is_telling(pairs).any(axis=1)]
