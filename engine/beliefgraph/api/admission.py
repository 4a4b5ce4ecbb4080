"""What each key may take of one server process. It is used on the event loop alone, so it needs no lock."""

import asyncio
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Self

from anyio import CapacityLimiter, to_thread

from beliefgraph.api.places import Place
from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, LimitExceeded
from beliefgraph.engine import Engine

# How many requests work at once. Further ones wait for one to end, or to step aside.
_THREADS = 40
THREADS_A_KEY = 24
BODY_BYTES_A_KEY = 4 * limits.BODY_BYTES
_THREADS_FOR_UNKNOWN_KEYS = 8


class Busy(LimitExceeded):
    """Nothing of the request was run, and the same one may pass in a moment."""


@dataclass(frozen=True)
class Settings:
    """Each is the variable BELIEFGRAPH_ and its name."""

    max_cost: int = limits.COST
    max_key_rate: int = 5_000
    max_key_requests: int = 256
    max_key_subscriptions: int = 200
    max_subscriptions: int = 1_000
    max_request_seconds: int = 600

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> Self:
        values = {}
        for field in fields(cls):
            variable = f"BELIEFGRAPH_{field.name.upper()}"
            if given := environment.get(variable, "").strip():
                if not (given.isascii() and given.isdecimal() and len(given) < 16 and int(given) > 0):
                    raise BadInput(f"{variable} takes a whole number above 0, such as {field.default}.")
                values[field.name] = int(given)
        return cls(**values)


class Share:
    """One key's use of the process."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.threads = asyncio.Semaphore(THREADS_A_KEY)
        self.requests = self.subscriptions = self._body_bytes = 0
        # A token bucket that holds one second's requests.
        self._tokens, self._counted_at = float(settings.max_key_rate), time.monotonic()

    def is_crowded(self) -> bool:
        return self.requests > self._settings.max_key_requests * 3 // 4

    @contextmanager
    def request(self) -> Iterator[Callable[[int], None]]:
        """Yields a function that makes room for a body, and takes its size so far."""
        rate, most, now = self._settings.max_key_rate, self._settings.max_key_requests, time.monotonic()
        self._tokens, self._counted_at = min(rate, self._tokens + (now - self._counted_at) * rate), now
        if self._tokens < 1:
            raise Busy(f"A key may make {rate:,} requests a second. Try again in a second.")
        if self.requests >= most:
            raise Busy(f"A key may have {most:,} requests in flight. Try again when one has ended.")
        self._tokens -= 1
        self.requests += 1
        held = 0

        def hold(size: int) -> None:
            nonlocal held
            if (more := size - held) > 0:
                if self._body_bytes + more > BODY_BYTES_A_KEY:
                    raise Busy(
                        f"A key's requests in flight may be {BODY_BYTES_A_KEY >> 20} MiB in all. "
                        "Try again when one has ended."
                    )
                self._body_bytes += more
                held = size

        try:
            yield hold
        finally:
            self.requests -= 1
            self._body_bytes -= held


class Admission:
    def __init__(self, engine: Engine, settings: Settings) -> None:
        self.settings = settings
        self.subscriptions = 0
        self._keys = engine.keys
        self._threads = asyncio.Semaphore(_THREADS)
        self._shares: dict[str, Share] = {}
        # Apart from the worker threads, so that callers without a key can't take those.
        self.strangers = CapacityLimiter(_THREADS_FOR_UNKNOWN_KEYS)

    async def share(self, secret: str, *, afresh: bool = False) -> Share:
        """Raises Unauthenticated for an unknown key and, if `afresh`, for one that has been revoked."""
        key = None if afresh else self._keys.remembered(secret)
        key = key or await to_thread.run_sync(self._keys.verified, secret, limiter=self.strangers)
        if key.id not in self._shares:
            self._shares[key.id] = Share(self.settings)
        return self._shares[key.id]

    def place(self, share: Share) -> Place:
        return Place((share.threads, self._threads), self.settings.max_request_seconds, share.is_crowded)

    @contextmanager
    def subscription(self, share: Share) -> Iterator[None]:
        if share.subscriptions >= (most := self.settings.max_key_subscriptions):
            raise LimitExceeded(f"A key may have {most:,} open subscriptions. End one first.")
        if self.subscriptions >= (most := self.settings.max_subscriptions):
            raise LimitExceeded(f"The server has {most:,} open subscriptions, which is its most. Try later.")
        share.subscriptions += 1
        self.subscriptions += 1
        try:
            yield
        finally:
            share.subscriptions -= 1
            self.subscriptions -= 1
