"""The feed of extractions. It reads what is stored, so it sees every server's."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import replace
from typing import Annotated

import strawberry

from beliefgraph.api.fields import Info, about, described, feed
from beliefgraph.api.inputs import Where, scope_of
from beliefgraph.api.polling import polling
from beliefgraph.base import limits
from beliefgraph.base.inputs import Scope
from beliefgraph.base.vocabulary import ExtractionStatus
from beliefgraph.engine import Session
from beliefgraph.features.text.progress import read_progress
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Observation, last_position
from beliefgraph.views.reader import Reader

_POLL_SECONDS = 0.2


@strawberry.type(description="How far the extraction of one observation has come.")
class Extraction:
    id: strawberry.ID = described("The observation's id.")
    source: str = described("The observation's source.")
    status: ExtractionStatus = described("PENDING until it has finished or failed.")
    progress: float = described("From 0 to 1. The first half is extracting, and the second is linking.")
    problem: str | None = described("Why it failed, and what to do.")


class _Watch:
    def __init__(self, session: Session, scope: Scope, id: str | None) -> None:
        self._session, self._scope, self._id = session, scope, id
        self._seq: int | None = None
        self._sent: dict[str, Extraction] = {}

    def news(self) -> list[Extraction]:
        # A new session each time, which checks the key again and moves to the latest commit.
        reader = Session(self._session.engine, self._session.key).read(self._scope)
        snapshot, known = reader.snapshot, self._sent
        if snapshot.seq != self._seq:
            known = {
                o.id: Extraction(
                    id=strawberry.ID(o.id),
                    source=o.source,
                    status=o.extraction,
                    progress=1,
                    problem=o.problem,
                )
                for o in self._observations(reader)
            }
            self._seq = snapshot.seq
        running = [id for id, entry in known.items() if entry.status is not ExtractionStatus.EXTRACTED]
        progress = read_progress(snapshot.database, snapshot.namespace, running)
        now = [replace(entry, progress=progress.get(id, 1)) for id, entry in known.items()]
        news = [entry for entry in now if entry != self._sent.get(entry.id)]
        self._sent = {entry.id: entry for entry in now if entry.id in running}
        return news

    async def wait(self) -> None:
        """Progress moves between commits, but only while something is being extracted."""
        if self._sent or self._seq is None:
            await asyncio.sleep(_POLL_SECONDS)
        else:
            await polling().commit_after(self._session, self._scope, self._seq)

    def _observations(self, reader: Reader) -> list[Observation]:
        if self._id is not None:
            return [reader.require(self._id, Observation)]
        if self._seq is None:
            unfinished = Selection(Observation, {"extraction": [ExtractionStatus.PENDING]})
            return reader.catalogue.page(unfinished, limits.PAGE, newest_first=True)[::-1]
        found, after = list(reader.get(self._sent, Observation).values()), last_position(self._seq)
        while page := reader.catalogue.page(Selection(Observation), limits.PAGE, after):
            found += (observation for observation in page if type(observation) is Observation)
            after = page[-1].position
        return found


@strawberry.type
class ExtractionFeed:
    @feed("The progress of the scope's observations: those that are PENDING now, and those that arrive.")
    async def extractions(
        self,
        info: Info,
        scope: Where,
        id: Annotated[strawberry.ID | None, about("Follow this one, until it is EXTRACTED.")] = None,
    ) -> AsyncGenerator[Extraction, None]:
        watch = _Watch(info.context, scope_of(scope), id)
        while True:
            for extraction in await polling().read(watch.news):
                yield extraction
                if id is not None and extraction.status is ExtractionStatus.EXTRACTED:
                    return
            await watch.wait()
