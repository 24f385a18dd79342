"""The one part of Flower's SuperLink that a hub runs: the Fleet API, with TLS and node keys.

The Control and ServerAppIo APIs are never started, so nobody can submit a run to it. This uses
Flower's internals, which is why its version is pinned.
"""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import grpc
from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePublicKey
from flwr.common.constant import NOOP_ACCOUNT_NAME, NOOP_FLWR_AID, PUBLIC_KEY_HEADER
from flwr.proto.fleet_pb2_grpc import add_FleetServicer_to_server
from flwr.server.superlink.fleet.grpc_rere.fleet_servicer import FleetServicer
from flwr.server.superlink.fleet.grpc_rere.node_auth_server_interceptor import (
    NodeAuthServerInterceptor,
)
from flwr.server.superlink.linkstate import InMemoryLinkState, LinkStateFactory
from flwr.supercore.constant import FLWR_IN_MEMORY_DB_NAME, NOOP_FEDERATION, TaskType
from flwr.supercore.grpc import generic_create_grpc_server
from flwr.supercore.object_store import ObjectStoreFactory
from flwr.supercore.primitives.asymmetric import public_key_to_bytes
from flwr.superlink.federation import NoOpFederationManager

from flows.deployment.keys import HUB_CERTIFICATE, read_certificate, read_hub_key
from icufed.errors import InputError

# A node's request for work is held open this long, so that it need not ask often to start at once.
_HELD_SECONDS = 2


@dataclass
class Presence:
    site: str
    seen_at: float
    arrivals: int = 0
    """How often it has connected. Whatever it held before its last arrival may be lost."""
    has_mail: bool = False


class Fleet(FleetServicer):
    def __init__(
        self, keys: Mapping[str, EllipticCurvePublicKey], tell: Callable[[str], None]
    ) -> None:
        logging.getLogger("flwr").setLevel(logging.CRITICAL)
        stores = ObjectStoreFactory()
        states = LinkStateFactory(FLWR_IN_MEMORY_DB_NAME, NoOpFederationManager(), stores)
        super().__init__(states, stores, enable_supernode_auth=True)
        self.state = cast(InMemoryLinkState, states.state())
        self.store, self._tell = stores.store(), tell
        self.changed = threading.Condition()
        self.nodes = {
            self.state.create_node(
                NOOP_FLWR_AID, NOOP_ACCOUNT_NAME, public_key_to_bytes(key), 0
            ): Presence(site, time.monotonic())
            for site, key in sorted(keys.items())
        }
        self.run_id = self._start_run()

    def serve(self, address: str, keys: Path) -> grpc.Server:
        certificate = read_certificate(keys / HUB_CERTIFICATE)
        try:
            server = generic_create_grpc_server(
                (self, add_FleetServicer_to_server),
                address,
                certificates=(certificate, certificate, read_hub_key(keys)),
                interceptors=[NodeAuthServerInterceptor(self.state_factory)],
            )
        except (SystemExit, RuntimeError) as error:
            raise InputError(
                f"Cannot listen on {address}. Is it in use, or not an address of this machine?"
            ) from error
        server.start()
        return server

    def ActivateNode(self, request: Any, context: grpc.ServicerContext) -> Any:
        """Flower's own would not check who asks, nor let a killed node back in for a minute."""
        signer = dict(context.invocation_metadata())[PUBLIC_KEY_HEADER]
        node = self.state.get_node_id_by_public_key(signer)
        if node is None or signer != request.public_key:
            self._tell(f"Refused a node whose key is not registered, at {context.peer()}")
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, "This key is not registered.")
        assert node is not None
        with self.changed:
            self.state.deactivate_node(node)
            response = super().ActivateNode(request, context)
            presence = self._seen(node)
            presence.arrivals += 1
            self.changed.notify_all()
        self._tell(f"Site {presence.site} {'is back' if presence.arrivals > 1 else 'connected'}")
        return response

    def SendNodeHeartbeat(self, request: Any, context: grpc.ServicerContext) -> Any:
        self._seen(request.node.node_id)
        return super().SendNodeHeartbeat(request, context)

    def PullMessages(self, request: Any, context: grpc.ServicerContext) -> Any:
        with self.changed:
            presence = self._seen(request.node.node_id)
            arrivals = presence.arrivals
            self.changed.wait_for(lambda: presence.has_mail, _HELD_SECONDS)
            # A request that a killed node left open must not take its successor's message.
            if presence.arrivals != arrivals:
                context.abort(grpc.StatusCode.ABORTED, "The node has connected again.")
            presence.has_mail = False
            return super().PullMessages(request, context)

    def PushObject(self, request: Any, context: grpc.ServicerContext) -> Any:
        response = super().PushObject(request, context)
        with self.changed:
            self.changed.notify_all()
        return response

    def _seen(self, node: int) -> Presence:
        self.nodes[node].seen_at = time.monotonic()
        return self.nodes[node]

    def _start_run(self) -> int:
        """A run with no bundle. It lasts as long as this process, so it needs no lease."""
        state = self.state
        run_id = state.create_run(
            None, None, None, {}, NOOP_FEDERATION, None, NOOP_FLWR_AID, TaskType.SERVER_APP
        )
        [task] = state.task_store
        state.claim_task(task)
        state.activate_task(task)
        state.task_token_store.clear()
        return run_id
