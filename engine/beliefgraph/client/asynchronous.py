"""`AsyncBeliefs`: each method of `Beliefs`, run in a worker thread so that the event loop goes on."""

import asyncio
import contextvars
import copy
import functools
import os
import time
from collections.abc import AsyncGenerator, Callable, Coroutine
from types import TracebackType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from beliefgraph.base.errors import Unavailable
from beliefgraph.client.actions import ActionRun
from beliefgraph.client.beliefs import Beliefs
from beliefgraph.client.results import Revision
from beliefgraph.client.sections import Disputes, Moves, Trusts
from beliefgraph.client.sources import Sources

P = ParamSpec("P")
S = TypeVar("S")
T = TypeVar("T")


class _Threaded(Generic[S]):
    def __init__(self, sync: S) -> None:
        self._sync = sync


def _awaitable(
    method: Callable[Concatenate[S, P], T],
) -> Callable[Concatenate[_Threaded[S], P], Coroutine[Any, Any, T]]:
    async def call(self: _Threaded[S], /, *args: P.args, **kwargs: P.kwargs) -> T:
        context, work = contextvars.copy_context(), functools.partial(method, self._sync, *args, **kwargs)
        result = await asyncio.get_running_loop().run_in_executor(None, context.run, work)
        if isinstance(self._sync, Beliefs):
            self._sync._turns.adopt(context)
        return result

    functools.update_wrapper(call, method)
    return call


class AsyncActionRun(_Threaded[ActionRun]):
    decide = _awaitable(ActionRun.decide)
    propose = _awaitable(ActionRun.propose)
    start = _awaitable(ActionRun.start)

    async def __aenter__(self) -> ActionRun:
        return await asyncio.to_thread(self._sync.__enter__)

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        await asyncio.to_thread(self._sync.__exit__, kind, error, trace)


def _entered_async(
    method: Callable[Concatenate[S, P], ActionRun],
) -> Callable[Concatenate[_Threaded[S], P], AsyncActionRun]:
    def call(self: _Threaded[S], /, *args: P.args, **kwargs: P.kwargs) -> AsyncActionRun:
        return AsyncActionRun(method(self._sync, *args, **kwargs))

    functools.update_wrapper(call, method)
    return call


class AsyncMoves(_Threaded[Moves]):
    list = _awaitable(Moves.list)
    accept = _awaitable(Moves.accept)
    snooze = _awaitable(Moves.snooze)
    dismiss = _awaitable(Moves.dismiss)


class AsyncDisputes(_Threaded[Disputes]):
    list = _awaitable(Disputes.list)
    dismiss = _awaitable(Disputes.dismiss)
    resolve = _awaitable(Disputes.resolve)
    rank = _awaitable(Disputes.rank)


class AsyncSources(_Threaded[Sources]):
    declare_copy = _awaitable(Sources.declare_copy)
    withdraw_copy = _awaitable(Sources.withdraw_copy)
    quarantine = _awaitable(Sources.quarantine)


class AsyncTrusts(_Threaded[Trusts]):
    list = _awaitable(Trusts.list)
    get = _awaitable(Trusts.get)
    set = _awaitable(Trusts.set)
    clear = _awaitable(Trusts.clear)


class AsyncBeliefs(_Threaded[Beliefs]):
    """`Beliefs` for asyncio. Cancelling a call doesn't take back a request that was already sent."""

    def __init__(
        self,
        namespace: str | None = None,
        *,
        agent: str | None = None,
        user: str | None = None,
        thread: str | None = None,
        url: str | None = None,
        key: str | None = None,
        data_dir: str | os.PathLike[str] | None = None,
        timeout: float = 600,
        retries: int = 3,
    ) -> None:
        self._sync = Beliefs(
            namespace,
            agent=agent,
            user=user,
            thread=thread,
            url=url,
            key=key,
            data_dir=data_dir,
            timeout=timeout,
            retries=retries,
        )

    before = _awaitable(Beliefs.before)
    after = _awaitable(Beliefs.after)
    heard = _awaitable(Beliefs.heard)
    ingest = _awaitable(Beliefs.ingest)

    observe = _awaitable(Beliefs.observe)
    add = _awaitable(Beliefs.add)
    add_evidence = _awaitable(Beliefs.add_evidence)
    declare_predicate = _awaitable(Beliefs.declare_predicate)
    resolve = _awaitable(Beliefs.resolve)
    record_conflict = _awaitable(Beliefs.record_conflict)
    retract = _awaitable(Beliefs.retract)
    reinstate = _awaitable(Beliefs.reinstate)
    what_if = _awaitable(Beliefs.what_if)
    remove = _awaitable(Beliefs.remove)
    remove_where = _awaitable(Beliefs.remove_where)
    reset = _awaitable(Beliefs.reset)
    erase_user = _awaitable(Beliefs.erase_user)

    action = _entered_async(Beliefs.action)
    approve = _awaitable(Beliefs.approve)
    reject = _awaitable(Beliefs.reject)
    record_outcome = _awaitable(Beliefs.record_outcome)
    acknowledge = _awaitable(Beliefs.acknowledge)
    traced = _awaitable(Beliefs.traced)
    forecast = _awaitable(Beliefs.forecast)

    read = _awaitable(Beliefs.read)
    get = _awaitable(Beliefs.get)
    get_action = _awaitable(Beliefs.get_action)
    slice = _awaitable(Beliefs.slice)
    suppose = _awaitable(Beliefs.suppose)
    compare = _awaitable(Beliefs.compare)
    report = _awaitable(Beliefs.report)
    list = _awaitable(Beliefs.list)
    snapshot = _awaitable(Beliefs.snapshot)
    graph = _awaitable(Beliefs.graph)
    trace = _awaitable(Beliefs.trace)
    why = _awaitable(Beliefs.why)
    impact = _awaitable(Beliefs.impact)
    execute = _awaitable(Beliefs.execute)
    close = _awaitable(Beliefs.close)

    @property
    def namespace(self) -> str:
        return self._sync.namespace

    @property
    def agent(self) -> str | None:
        return self._sync.agent

    @property
    def user(self) -> str | None:
        return self._sync.user

    @property
    def thread(self) -> str | None:
        return self._sync.thread

    @property
    def scope(self) -> dict[str, Any]:
        return self._sync.scope

    @property
    def moves(self) -> AsyncMoves:
        return AsyncMoves(self._sync.moves)

    @property
    def disputes(self) -> AsyncDisputes:
        return AsyncDisputes(self._sync.disputes)

    @property
    def sources(self) -> AsyncSources:
        return AsyncSources(self._sync.sources)

    @property
    def trust(self) -> AsyncTrusts:
        return AsyncTrusts(self._sync.trust)

    def with_user(self, user: str | None) -> Self:
        """A client for another user, in no thread, over the same connection."""
        other = copy.copy(self)
        other._sync = self._sync.with_user(user)
        return other

    def with_thread(self, thread: str | None) -> Self:
        """A client for another thread, over the same connection."""
        other = copy.copy(self)
        other._sync = self._sync.with_thread(thread)
        return other

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._sync.close()

    async def subscribe(
        self, after_seq: int | None = None, *, idle_seconds: float | None = None
    ) -> AsyncGenerator[Revision, None]:
        """As `Beliefs.subscribe`, from the first iteration on. It holds no thread while it waits."""
        from websockets.asyncio.client import connect
        from websockets.exceptions import WebSocketException

        feed = await asyncio.to_thread(self._sync._feed, after_seq)
        while True:
            options, began = await asyncio.to_thread(feed.socket_options), time.monotonic()
            try:
                async with connect(**options) as socket:
                    await socket.send(feed.greeting())
                    while True:
                        try:
                            frame = await asyncio.wait_for(
                                socket.recv(), idle_seconds if feed.subscribed else None
                            )
                        except TimeoutError:
                            return
                        if isinstance(received := feed.receive(frame), Revision):
                            yield received
                        elif received is not None:
                            await socket.send(received)
            except (OSError, WebSocketException, Unavailable) as error:
                await asyncio.sleep(feed.pause_after(error, time.monotonic() - began))
