"""The feed of revisions. It reads the stored log, so it sees every server's commits and buffers one page."""

import asyncio
import time
from collections.abc import AsyncGenerator
from functools import partial
from typing import Annotated

import strawberry

from beliefgraph.api.fields import Info, about, feed
from beliefgraph.api.inputs import Layers, Where, scope_of
from beliefgraph.api.paging import Cursor
from beliefgraph.api.polling import polling
from beliefgraph.api.revisions import Revision, floor_of
from beliefgraph.engine import Session
from beliefgraph.truth.records import last_position

_PAGE = 200
# A page that a slow reader has held up for this long is read again: its key may be revoked, its words erased.
_KEEP_SECONDS = 1


@strawberry.type
class RevisionFeed:
    @feed("Revisions in order, with no gap and no repeat. By default, from now on.")
    async def revisions(
        self,
        info: Info,
        scope: Where,
        after_seq: Annotated[int | None, about("Start after this commit. 0 is the whole history.")] = None,
        after: Annotated[str | None, about("Start after the revision with this cursor.")] = None,
        layers: Layers = None,
    ) -> AsyncGenerator[Revision, None]:
        cursor = Cursor.parse(after)
        place = (
            None
            if cursor is None and after_seq is None
            else max(floor_of(after_seq), cursor.place if cursor else 0)
        )

        def read_on(place: int | None) -> tuple[list[Revision], int, int]:
            # A new session each time, which checks the key again and moves to the latest commit.
            reader = Session(info.context.engine, info.context.key).read(scope_of(scope), layers=layers)
            seq = reader.snapshot.seq
            end = last_position(seq)
            if place is None or place >= end:
                return [], end if place is None else place, seq
            found = Revision.wrap(reader, reader.catalogue.revisions(None, place, _PAGE))
            if found:
                # Loaded here, so that no field reads the database on the event loop.
                found[0].named()
            return found, found[-1].record.position if len(found) == _PAGE else end, seq

        while True:
            revisions, place, seq = await polling().read(partial(read_on, place))
            read_at = time.monotonic()
            for revision in revisions:
                yield revision
                if time.monotonic() - read_at > _KEEP_SECONDS:
                    place = revision.record.position
                    break
                # Sending doesn't wait while the socket has room, and other requests need their turn.
                await asyncio.sleep(0)
            if place >= last_position(seq):
                await polling().commit_after(info.context, scope_of(scope), seq)
