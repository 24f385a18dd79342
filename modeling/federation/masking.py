"""Sums by Flower's SecAgg+: the hub learns the total, and no site's part of it.

Every site's key share is needed to unmask. A sum that loses a site starts again with new keys, so
no site ever hands over a share of another's pairwise key.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from flwr.app import ArrayRecord, ConfigRecord, Context, Message, RecordDict
from flwr.client.mod import secaggplus_mod
from flwr.client.mod.secure_aggregation.secaggplus_mod import SecAggPlusState
from flwr.clientapp.typing import ClientAppCallable
from flwr.common import Code as StatusCode
from flwr.common import FitRes, Parameters, Status, bytes_to_ndarray, ndarrays_to_parameters
from flwr.common.secure_aggregation.secaggplus_constants import (
    RECORD_KEY_CONFIGS,
    RECORD_KEY_STATE,
    Key,
    Stage,
)
from flwr.compat.common.recorddict_compat import fitres_to_recorddict, recorddict_to_fitres
from flwr.server import LegacyContext
from flwr.server.compat.grid_client_proxy import GridClientProxy
from flwr.server.strategy import FedAvg
from flwr.server.workflow import SecAggPlusWorkflow
from flwr.server.workflow.constant import MAIN_CONFIGS_RECORD, MAIN_PARAMS_RECORD
from flwr.server.workflow.constant import Key as WorkflowKey
from flwr.serverapp import Grid
from pydantic import TypeAdapter

from modeling.federation.fixed_point import BASE, Layout, digits_shape, from_digits, to_digits
from modeling.federation.messages import Request, arrays_of
from modeling.federation.refusals import Code, Refusal
from modeling.federation.updates import require_alike
from modeling.learning import Arrays

# With two sites, each can subtract its own part from the total.
FEWEST_SITES = 3
MOST_SITES = 1023
_MODULUS = BASE * (MOST_SITES + 1)
_QUANTISATION = {
    Key.CLIPPING_RANGE: BASE / 2,
    Key.TARGET_RANGE: BASE,
    Key.MOD_RANGE: _MODULUS,
    Key.MAX_WEIGHT: 1.0,
}
_LAYOUT: TypeAdapter[Layout] = TypeAdapter(Layout)


def stage_of(message: Message) -> str | None:
    """None for a message that is no part of a masked sum."""
    configs = message.content.config_records.get(RECORD_KEY_CONFIGS)
    return None if configs is None else str(configs.get(Key.STAGE))


def masked_reply(
    message: Message, context: Context, answer: ClientAppCallable, min_sites: int
) -> Message:
    """A node's side of any stage. Flower's own would accept whatever terms the hub sets."""

    def answer_in_digits(message: Message, context: Context) -> Message:
        digits, layout = to_digits(arrays_of(answer(message, context)))
        details: dict[str, Any] = {"layout": _LAYOUT.dump_json(layout)}
        result = FitRes(Status(StatusCode.OK, ""), ndarrays_to_parameters([digits]), 1, details)
        return Message(fitres_to_recorddict(result, keep_input=False), reply_to=message)

    state = SecAggPlusState(**context.state.config_records.get(RECORD_KEY_STATE, ConfigRecord()))
    stage, stages = stage_of(message), Stage.all()
    if stage not in (Stage.SETUP, stages[(stages.index(state.current_stage) + 1) % len(stages)]):
        raise Refusal(Code.MASKING_LOST)
    if not _is_safe(message.content.config_records[RECORD_KEY_CONFIGS], state, min_sites):
        raise Refusal(Code.WEAK_MASKING)
    return secaggplus_mod(message, context, answer_in_digits)


def _is_safe(asked: Mapping[str, Any], state: SecAggPlusState, min_sites: int) -> bool:
    match asked[Key.STAGE]:
        case Stage.SETUP:
            sites = asked[Key.SAMPLE_NUMBER]
            terms = _QUANTISATION | {Key.SHARE_NUMBER: sites, Key.THRESHOLD: sites}
            return min_sites <= sites <= MOST_SITES and all(asked[k] == terms[k] for k in terms)
        case Stage.COLLECT_MASKED_VECTORS:
            return sorted([state.nid, *asked[Key.SOURCE_LIST]]) == sorted(state.public_keys_dict)
        case Stage.UNMASK:
            is_whole = sorted(asked[Key.ACTIVE_NODE_ID_LIST]) == sorted(state.public_keys_dict)
            return is_whole and not asked[Key.DEAD_NODE_ID_LIST]
    return True


def masked_total(
    exchange: Callable[[Sequence[Message]], Sequence[Message]],
    names: Mapping[int, str],
    request: Request,
) -> Arrays:
    """The hub's side: four round trips. `exchange` returns every reply or raises."""
    relay = _Relay(exchange, names, request)
    grid = cast(Grid, relay)
    records = {
        MAIN_CONFIGS_RECORD: ConfigRecord({WorkflowKey.CURRENT_ROUND: 1}),
        MAIN_PARAMS_RECORD: ArrayRecord(),
    }
    state = RecordDict(cast(Any, records))
    context = LegacyContext(Context(0, 0, {}, state, {}), strategy=_KeepTheMean())
    for node in names:
        context.client_manager.register(GridClientProxy(node, grid, 0))
    SecAggPlusWorkflow(
        num_shares=1.0,
        reconstruction_threshold=1.0,
        max_weight=1.0,
        clipping_range=BASE / 2,
        quantization_range=BASE,
        modulus_range=_MODULUS,
    )(grid, context)
    # Flower only logs a sum that failed.
    if not (means := state.array_records[MAIN_PARAMS_RECORD]):
        raise Refusal(Code.MASKING_LOST, ", ".join(names.values()))
    [mean] = (bytes_to_ndarray(array.data) for array in means.values())
    return from_digits(np.rint(mean * len(names)), relay.layout)


class _KeepTheMean(FedAvg):
    """The workflow puts the unmasked mean in every client's result."""

    def aggregate_fit(
        self, server_round: int, results: list[Any], failures: list[Any]
    ) -> tuple[Parameters, dict[str, Any]]:
        return results[0][1].parameters, {}


@dataclass
class _Relay:
    """Stands in for the workflow's grid, to add our request and to check what is to be added."""

    exchange: Callable[[Sequence[Message]], Sequence[Message]]
    names: Mapping[int, str]
    request: Request
    layout: Layout = ()

    def send_and_receive(self, messages: Sequence[Message], timeout: None) -> Sequence[Message]:
        is_collecting = stage_of(messages[0]) == Stage.COLLECT_MASKED_VECTORS
        arrays = self.request.arrays if is_collecting else {}
        added = Request(self.request.step, arrays, self.request.settings).content()
        for message in messages:
            message.content.update(added)
        replies = self.exchange(messages)
        if is_collecting:
            sites = {self.names[reply.metadata.src_node_id]: reply for reply in replies}
            layouts = {site: _layout(reply, site) for site, reply in sorted(sites.items())}
            require_alike(layouts)
            self.layout = layouts.popitem()[1]
        return replies


def _layout(reply: Message, site: str) -> Layout:
    try:
        details = recorddict_to_fitres(reply.content, keep_input=True).metrics
        layout = _LAYOUT.validate_json(cast(bytes, details["layout"]))
        sent = reply.content.config_records[RECORD_KEY_CONFIGS][Key.MASKED_PARAMETERS]
        weight, digits = map(bytes_to_ndarray, cast(list[bytes], sent))
    except (KeyError, TypeError, ValueError) as error:
        raise Refusal(Code.MISSHAPEN, site) from error
    forms = [(part.shape, part.dtype.kind) for part in (weight, digits)]
    if forms != [((1,), "i"), (digits_shape(layout), "i")]:
        raise Refusal(Code.MISSHAPEN, site)
    return layout
