"""The hub's sites, as one group of clients. Sums are masked, and every round is checkpointed."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from flwr.app import Message, MessageType

from flows.deployment.checkpoint import Checkpoint, Round
from flows.deployment.link import MOST_DELIVERIES, Link
from icufed import __version__
from modeling.federation.masking import FEWEST_SITES, masked_total
from modeling.federation.messages import Request, arrays_of
from modeling.federation.packing import pack, unpack
from modeling.federation.refusals import Code, Refusal
from modeling.federation.updates import require_sound, summed
from modeling.learning import Arrays

_TOTAL = ""
_SECONDS_BETWEEN_NEWS = 20


class Federation:
    def __init__(self, link: Link, checkpoint: Checkpoint, tell: Callable[[str], None]) -> None:
        self.link, self._checkpoint, self._tell = link, checkpoint, tell
        self.sites = sorted(link.names.values())
        self.fingerprints: dict[str, str] = {}
        self.begin("")

    @property
    def is_masked(self) -> bool:
        return len(self.sites) >= FEWEST_SITES

    def begin(self, purpose: str) -> None:
        """Start a new sequence of rounds, and count its traffic afresh."""
        self._checkpoint.begin(purpose, self.fingerprints)
        self.round_trips = self.bytes_sent = self._requests = self._replayed = 0
        self._told_at = time.monotonic()

    def ask(self, request: Request) -> dict[str, Arrays]:
        return self._round(request, lambda: self._ask(dict.fromkeys(self.sites, request)))

    def total(self, request: Request) -> Arrays:
        return self._round(request, lambda: {_TOTAL: self._total(request)})[_TOTAL]

    def call(self, step: str, orders: Mapping[str, object], kind: Any) -> dict[str, Any]:
        """Give each site its order, and return its record of this `kind`. Never replayed, since
        these steps read or write what is now at the site."""
        replies = self._ask({site: Request(step, pack(order)) for site, order in orders.items()})
        records = {}
        for site, arrays in replies.items():
            try:
                records[site] = unpack(arrays, kind)
            except ValueError as error:
                raise Refusal(Code.MISSHAPEN, site) from error
        return records

    def _round(self, request: Request, run: Callable[[], dict[str, Arrays]]) -> dict[str, Arrays]:
        def measured() -> Round:
            if self._replayed:
                self._tell(f"Resuming after {self._replayed} requests that were already answered")
                self._replayed = 0
            trips, sent = self.link.round_trips, self.link.bytes_sent
            return Round(run(), self.link.round_trips - trips, self.link.bytes_sent - sent)

        done, is_replayed = self._checkpoint.answer(request, measured)
        self._replayed += is_replayed
        self._requests += 1
        self.round_trips += done.round_trips
        self.bytes_sent += done.bytes_sent
        if time.monotonic() - self._told_at > _SECONDS_BETWEEN_NEWS:
            self._told_at = time.monotonic()
            self._tell(f"  {self._requests} requests answered, {self.bytes_sent / 1e6:,.1f} MB")
        return done.replies

    def _ask(self, requests: Mapping[str, Request]) -> dict[str, Arrays]:
        nodes = {site: node for node, site in self.link.names.items()}
        replies = self.link.send_and_receive(
            Message(self._addressed(requests[site]).content(), nodes[site], MessageType.TRAIN)
            for site in self.sites
        )
        found = {}
        for site, reply in zip(self.sites, replies, strict=True):
            try:
                found[site] = arrays_of(reply)
            except (KeyError, ValueError, TypeError) as error:
                raise Refusal(Code.MISSHAPEN, site) from error
        return found

    def _total(self, request: Request, tries: int = MOST_DELIVERIES) -> Arrays:
        if not self.is_masked:
            replies = self._ask(dict.fromkeys(self.sites, request))
            for site, reply in replies.items():
                require_sound(reply, request.arrays, site)
            return summed(replies)
        try:
            return masked_total(
                self.link.send_and_receive, self.link.names, self._addressed(request)
            )
        except Refusal as refusal:
            if refusal.code != Code.MASKING_LOST or tries == 1:
                raise
        return self._total(request, tries - 1)

    def _addressed(self, request: Request) -> Request:
        context = {
            "version": __version__,
            "run": self._checkpoint.run_id,
            "fingerprints": ",".join(self.fingerprints.values()),
        }
        return replace(request, settings={**request.settings, **context})
