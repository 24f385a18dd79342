"""The hub's grid. It waits for nodes, and sends a message again to one that has come back."""

import time
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass

from flwr.app import Message
from flwr.app.message import remove_content_from_message
from flwr.common.constant import SUPERLINK_NODE_ID
from flwr.supercore.inflatable.inflatable_object import (
    get_all_nested_objects,
    get_object_tree,
    iterate_object_tree,
    no_object_id_recompute,
)
from flwr.supercore.inflatable.inflatable_utils import inflate_object_from_contents
from flwr.superlink.grid import InMemoryGrid

from flows.deployment.fleet import Fleet
from icufed.errors import IcufedError
from modeling.federation.refusals import Code, Refusal

MOST_DELIVERIES = 5
# Flower drops a message after 12 hours, and a site's own training can take longer.
_TTL_SECONDS = 30 * 24 * 3600
_TICK_SECONDS = 0.5
_QUIET_SECONDS = 10


class Away(IcufedError):
    def __init__(self, site: str, how: str) -> None:
        super().__init__(
            f"Site '{site}' {how}. Once its node is running, give the same command: the study "
            "resumes from its last round."
        )
        self.site = site


@dataclass
class _Delivery:
    message: Message
    id: str = ""
    arrival: int = 0
    count: int = 0
    reply: Message | None = None
    is_missed: bool = False


class Link(InMemoryGrid):
    def __init__(
        self,
        fleet: Fleet,
        wait_seconds: float,
        tell: Callable[[str], None],
        watch: Callable[[], None],
    ) -> None:
        """`watch` is called while waiting, and may raise to end the wait."""
        super().__init__(fleet.state_factory)
        self.set_run(self.state.get_run_info(run_ids=[fleet.run_id])[0])
        self._fleet, self._wait_seconds, self._tell, self._watch = fleet, wait_seconds, tell, watch
        self.names = {node: presence.site for node, presence in fleet.nodes.items()}
        self.round_trips = self.bytes_sent = 0

    def keep(self, sites: Container[str]) -> None:
        self.names = {node: site for node, site in self.names.items() if site in sites}

    def send_and_receive(
        self, messages: Iterable[Message], *, timeout: float | None = None
    ) -> list[Message]:
        """Every reply, in order. Raises `Refusal` or `Away` for the first node that gives none."""
        deliveries = [_Delivery(message) for message in messages]
        with self._fleet.changed:
            try:
                while sum(map(self._advance, deliveries)) < len(deliveries):
                    self._watch()
                    self._fleet.changed.wait(_TICK_SECONDS)
            finally:
                for delivery in deliveries:
                    self._withdraw(delivery)
        self.round_trips += 1
        return [delivery.reply for delivery in deliveries if delivery.reply]

    def _advance(self, delivery: _Delivery) -> bool:
        """Sends, resends or collects. True once the reply is in."""
        if delivery.reply is None and delivery.id:
            delivery.reply = self._reply(delivery)
        if delivery.reply:
            return True
        presence = self._fleet.nodes[delivery.message.metadata.dst_node_id]
        silence = time.monotonic() - presence.seen_at
        if silence > self._wait_seconds:
            how = "has been away for" if presence.arrivals else "has not connected in"
            raise Away(presence.site, f"{how} {self._wait_seconds:g} s")
        if silence > _QUIET_SECONDS and not delivery.is_missed:
            delivery.is_missed = True
            self._tell(f"Waiting for site {presence.site}")
        if presence.arrivals > delivery.arrival:
            if delivery.count == MOST_DELIVERIES:
                raise Away(presence.site, f"restarted {MOST_DELIVERIES} times on one message")
            self._withdraw(delivery)
            delivery.id, delivery.arrival = self._push(delivery.message), presence.arrivals
            delivery.count += 1
            presence.has_mail = True
            self._fleet.changed.notify_all()
        return False

    def _push(self, asked: Message) -> str:
        to, kind = asked.metadata.dst_node_id, asked.metadata.message_type
        message = Message(asked.content, to, kind, ttl=_TTL_SECONDS)
        fields = vars(message.metadata)
        fields |= {"_run_id": self._fleet.run_id, "_src_node_id": SUPERLINK_NODE_ID}
        with no_object_id_recompute():
            fields["_message_id"] = message.object_id
            parts = {name: part.deflate() for name, part in get_all_nested_objects(message).items()}
            for name in self._fleet.store.preregister(self._fleet.run_id, get_object_tree(message)):
                self._fleet.store.put(name, parts[name])
        self.state.store_message_ins(remove_content_from_message(message))
        self.bytes_sent += sum(map(len, parts.values()))
        return message.metadata.message_id

    def _reply(self, delivery: _Delivery) -> Message | None:
        """None until all of its parts have arrived."""
        store, node = self._fleet.store, delivery.message.metadata.dst_node_id
        if (root := self._fleet.state.message_ins_id_to_message_res_id.get(delivery.id)) is None:
            return None
        if not store.get(root):
            return None
        parts = [part.object_id for part in iterate_object_tree(store.get_object_tree(root))]
        contents = {part: store.get(part) or b"" for part in parts}
        if not all(contents.values()):
            return None
        self.bytes_sent += sum(map(len, contents.values()))
        try:
            reply = inflate_object_from_contents(root, contents)
        except Exception as error:
            raise Refusal(Code.MISSHAPEN, self.names[node]) from error
        if not isinstance(reply, Message) or reply.metadata.src_node_id != node:
            raise Refusal(Code.MISSHAPEN, self.names[node])
        if reply.has_error():
            code = reply.error.code
            raise Refusal(Code(code) if code in list(Code) else Code.FAILED, self.names[node])
        return reply

    def _withdraw(self, delivery: _Delivery) -> None:
        state = self._fleet.state
        for name in (delivery.id, state.message_ins_id_to_message_res_id.get(delivery.id, "")):
            self._fleet.store.delete(name)
        state.delete_messages({delivery.id})
