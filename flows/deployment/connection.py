"""A node's connection to its hub, by the protocol of Flower's SuperNode.

A stock SuperNode also listens on a port, and fetches and runs the hub's bundle. This has no code
that could: it only takes messages and returns replies.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import grpc
from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey
from flwr.app import Message
from flwr.app.message import remove_content_from_message
from flwr.client.grpc_rere_client.node_auth_client_interceptor import NodeAuthClientInterceptor
from flwr.common.constant import HEARTBEAT_MAX_INTERVAL
from flwr.common.serde import message_to_proto
from flwr.proto.fleet_pb2 import ActivateNodeRequest, PullMessagesRequest, PushMessagesRequest
from flwr.proto.fleet_pb2_grpc import FleetStub
from flwr.proto.heartbeat_pb2 import SendNodeHeartbeatRequest
from flwr.proto.node_pb2 import Node
from flwr.supercore.grpc import create_channel
from flwr.supercore.inflatable.inflatable_object import (
    get_all_nested_objects,
    get_object_tree,
    no_object_id_recompute,
)
from flwr.supercore.inflatable.inflatable_protobuf_utils import (
    make_pull_object_fn_protobuf,
    make_push_object_fn_protobuf,
)
from flwr.supercore.inflatable.inflatable_utils import (
    ObjectIdNotPreregisteredError,
    pull_and_inflate_object_from_tree,
)
from flwr.supercore.primitives.asymmetric import public_key_to_bytes

from icufed.errors import InputError

_HEARTBEAT_SECONDS = 2
# A hub that vanishes without closing the connection is noticed after this long.
_SHORT_CALL_SECONDS, _TRANSFER_SECONDS = 30, 600


class Connection:
    """Every method raises `grpc.RpcError` when the hub is lost."""

    def __init__(self, stub: FleetStub, node_id: int) -> None:
        self._stub, self._node = stub, Node(node_id=node_id)

    def receive(self) -> Message | None:
        request = PullMessagesRequest(node=self._node)
        response = self._stub.PullMessages(request, timeout=_SHORT_CALL_SECONDS)
        if not response.messages_list:
            return None
        tree, run_id = response.message_object_trees[0], response.messages_list[0].metadata.run_id
        call = partial(self._stub.PullObject, timeout=_TRANSFER_SECONDS)
        pull = make_pull_object_fn_protobuf(call, self._node, run_id)
        try:
            message = pull_and_inflate_object_from_tree(
                tree, pull, lambda _: None, return_type=Message
            )
        except ObjectIdNotPreregisteredError:
            return None  # the hub withdrew it
        vars(message.metadata)["_message_id"] = tree.object_id
        return message

    def send(self, reply: Message, record: Callable[[int, str], None]) -> None:
        """`record` first gets the size and the SHA-256 that covers all of the reply."""
        with no_object_id_recompute():
            vars(reply.metadata)["_message_id"] = reply.object_id
            parts = {name: part.deflate() for name, part in get_all_nested_objects(reply).items()}
            tree = get_object_tree(reply)
        record(sum(map(len, parts.values())), tree.object_id)
        request = PushMessagesRequest(
            node=self._node,
            messages_list=[message_to_proto(remove_content_from_message(reply))],
            message_object_trees=[tree],
        )
        wanted = self._stub.PushMessages(request, timeout=_SHORT_CALL_SECONDS).objects_to_push
        call = partial(self._stub.PushObject, timeout=_TRANSFER_SECONDS)
        push = make_push_object_fn_protobuf(call, self._node, reply.metadata.run_id)
        with suppress(ObjectIdNotPreregisteredError):
            for name in filter(set(wanted).__contains__, parts):
                push(name, parts[name])

    def beat_until(self, stop: threading.Event) -> None:
        """Shows the hub that a node which is busy for long is still there."""
        beat = SendNodeHeartbeatRequest(node=self._node, heartbeat_interval=HEARTBEAT_MAX_INTERVAL)
        while not stop.wait(_HEARTBEAT_SECONDS):
            with suppress(grpc.RpcError):
                self._stub.SendNodeHeartbeat(beat, timeout=_SHORT_CALL_SECONDS)


@contextmanager
def connect(hub: str, certificate: bytes, key: EllipticCurvePrivateKey) -> Iterator[Connection]:
    """Raises InputError where trying again cannot help."""
    logging.getLogger("flwr").setLevel(logging.CRITICAL)
    signing = NodeAuthClientInterceptor(key, key.public_key())
    with create_channel(f"dns:///{hub}", False, certificate, interceptors=[signing]) as channel:
        stub = FleetStub(channel)
        request = ActivateNodeRequest(
            public_key=public_key_to_bytes(key.public_key()),
            heartbeat_interval=HEARTBEAT_MAX_INTERVAL,
        )
        try:
            node_id = stub.ActivateNode(request, timeout=_SHORT_CALL_SECONDS).node_id
        except grpc.RpcError as error:
            if advice := _advice(error):
                raise InputError(f"The hub at {hub} {advice}") from error
            raise
        connection, stop = Connection(stub, node_id), threading.Event()
        heart = threading.Thread(target=connection.beat_until, args=[stop], daemon=True)
        heart.start()
        try:
            yield connection
        finally:
            stop.set()


def _advice(error: grpc.RpcError) -> str | None:
    details = (error.details() or "").lower()
    if error.code() == grpc.StatusCode.FAILED_PRECONDITION:
        return (
            "refused this node: its key is not registered. Send its .pub file to the hub's "
            "operator, who must then start the hub again."
        )
    if error.code() == grpc.StatusCode.UNAUTHENTICATED:
        return "refused this node's signature. Set both clocks right: they may differ by 5 s."
    if "verif" in details or "certificate" in details:
        return (
            "did not prove its identity. Check that --hub-certificate is its current one, and "
            "that --hub is a name that was given to `icufed keys hub`."
        )
    return None
