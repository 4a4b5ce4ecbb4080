"""Sends a transcript file's events to a server: all of them, or those that it lacks."""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic.alias_generators import to_camel

from beliefgraph.base.errors import Conflict
from beliefgraph.base.transport import Transport
from beliefgraph.features.transcripts.logs import Event, TranscriptReader, load_rules, project_rules

# A batch is one commit, which holds the namespace's lock while it is stored.
_BATCH_EVENTS = 1_000
_BATCH_CHARACTERS = 4_000_000
_KEYS_AT_ONCE = 5_000


class Sender:
    """`project` is the folder whose rules apply. With `replace`, the log may take another's place."""

    def __init__(
        self,
        transport: Transport,
        path: Path,
        scope: Mapping[str, str | None],
        project: Path,
        follow: bool = False,
        replace: bool = False,
    ) -> None:
        self._transport, self._path, self._scope, self._follow = transport, path, scope, follow
        self._replace = replace
        self._rules = project_rules(project)
        self.reader = self._new_reader()
        # The source of the transcript that this one took the place of.
        self.replaced: str | None = None
        self.has_sent = False
        self._source: str | None = None
        self._restart = False

    def _new_reader(self) -> TranscriptReader:
        return TranscriptReader(self._path, load_rules(self._rules), self._follow)

    def stored(self, keys: Collection[str] = ()) -> dict[str, Any] | None:
        """The transcript of the scope's own layer, with those of `keys` that it lacks."""
        found = self._transport.call("transcript", scope=self._scope, keys=list(keys))["transcript"]
        layer = {name: self._scope.get(name) for name in ("agent", "user", "thread")}
        return found if found and found["scope"] == layer else None

    def send_new(self) -> int:
        """Sends what the file has gained, and tells how many events were new to the server."""
        try:
            return self._send(self.reader.read() if self._source else self._join())
        except BaseException:
            # The reader has moved past events that may not have arrived.
            self.reader, self._source, self._restart = self._new_reader(), None, False
            raise

    def _join(self) -> Iterator[Event]:
        """The events after the stored transcript's last or, if the file is another log, all of them."""
        stored, events = self.stored(), self.reader.read()
        if stored:
            last = None
            for last in events:
                if last.key == (stored["latest"] or {}).get("key"):
                    self._source = stored["source"]
                    yield from events
                    return
            if last is None:
                return
            if not (self.stored([last.key]) or {"missing": True})["missing"]:
                self._source = stored["source"]
                return
            if not self._replace:
                raise Conflict(
                    f"This layer holds another log, {stored['source']}. Give this one a --thread of its own, "
                    "or add --replace to end the other's beliefs. Nothing was stored."
                )
            self.reader, self.replaced, self._restart = self._new_reader(), stored["source"], True
            events = self.reader.read()
        # Many tools give every log the same file name.
        place = hashlib.sha256(os.fsencode(self._path.resolve())).hexdigest()[:6]
        for event in events:
            self._source = f"transcript:{os.fsencode(self._path.name).decode(errors='replace')}:{place}"
            yield event

    def catch_up(self, source: str, results: Collection[str]) -> int:
        """Sends what hooks missed: the tool `results`, and all that follows the last event that is stored."""
        events = list(self.reader.read())
        keys, stored = [event.key for event in events], self.stored()
        missing = set() if stored else set(keys)
        for at in range(0, len(keys) if stored else 0, _KEYS_AT_ONCE):
            missing.update((self.stored(keys[at : at + _KEYS_AT_ONCE]) or {}).get("missing", ()))
        last = max((at for at, key in enumerate(keys) if key not in missing), default=-1)
        wanted = missing.intersection(results).union(keys[last + 1 :])
        self._source = stored["source"] if stored else source
        return self._send(event for event in events if event.key in wanted)

    def _send(self, events: Iterable[Event]) -> int:
        added = 0
        for batch in _batches(events):
            reply = self._transport.call(
                "record_events",
                scope=self._scope,
                events=batch,
                source=self._source,
                restart=self._restart,
                rules=self._rules or None,
            )
            added, self._restart = added + reply["recordEvents"]["added"], False
            self.has_sent = True
        return added


def _batches(events: Iterable[Event]) -> Iterator[list[dict[str, Any]]]:
    batch: list[dict[str, Any]] = []
    size = 0
    for event in events:
        fields = event.to_json().items()
        batch.append({"textDigest" if name == "digest" else to_camel(name): value for name, value in fields})
        size += len(event.text) + len(event.command or "")
        if len(batch) == _BATCH_EVENTS or size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
