"""Which messages of a list are stored already.

A stored message has a digest, and names the one that it followed. People repeat themselves, so equal words
are the same message only under the same id, at the start of the list, or beside the same neighbour.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

import strawberry
from pydantic import Field

from beliefgraph.api.fields import Info, about, described, resolver
from beliefgraph.api.inputs import Where, optional, read, scope_of
from beliefgraph.base import calls, limits
from beliefgraph.base.inputs import Input, Name, Term
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Quality
from beliefgraph.kernel.commands.observations import Content
from beliefgraph.kernel.fingerprints import message_digest
from beliefgraph.truth.records import Claim, Observation
from beliefgraph.views.reader import Reader

_MOST_BELIEFS = 500


class Message(Input):
    content: Content
    quality: Quality
    actor: Term | None = None
    id: Name | None = None


class _Conversation(Input):
    messages: Annotated[tuple[Message, ...], Field(max_length=limits.MESSAGES)]


class _Alignment:
    def __init__(self, reader: Reader, layer: Layer, messages: Sequence[Message]) -> None:
        self._messages, self._in_thread = messages, layer.thread is not None
        self._digests = [message_digest(layer, m.quality, m.actor, m.content) for m in messages]
        found = reader.snapshot.find(Observation, "message_digest", set(self._digests))
        stored = {each.id: each for each in found if reader.sees(each) and not each.erased}
        self._alike: dict[str | None, list[Observation]] = defaultdict(list)
        for each in stored.values():
            self._alike[each.message_digest].append(each)
        # An erased message has lost its digest. Its place still shows, so that it isn't stored again.
        edge = list(stored.values())
        while wanted := {each.follows for each in edge if each.follows} - stored.keys():
            edge = [
                each
                for each in reader.snapshot.get(wanted, Observation).values()
                if reader.sees(each) and each.erased
            ]
            stored |= {each.id: each for each in edge}
        self._erased = [each for each in stored.values() if each.erased]
        self._next: dict[str | None, list[Observation]] = defaultdict(list)
        for each in stored.values():
            self._next[each.follows].append(each)
        self._stored = stored

    def known(self) -> list[Observation | None]:
        known: list[Observation | None] = []
        position = -1
        while (at := len(known)) < len(self._messages):
            calls.current().check()
            run = self._longest_run(at, position)
            # With no thread, other conversations lie in the same layer, and share their small talk.
            is_placed = len(run) > 1 and (self._in_thread or all(known))
            if run and (at == 0 or is_placed or self._has_same_id(at, run[0])):
                known += run
                position = run[-1].position
            else:
                known.append(None)
        return known

    def _has_same_id(self, at: int, stored: Observation) -> bool:
        return stored.message_id is not None and stored.message_id == self._messages[at].id

    def _fits(self, at: int, stored: Observation) -> bool:
        message = self._messages[at]
        if stored.erased:
            return stored.quality is message.quality
        is_other = None not in (message.id, stored.message_id) and message.id != stored.message_id
        return stored.message_digest == self._digests[at] and not is_other

    def _longest_run(self, start: int, position: int) -> list[Observation]:
        """Stored one after another, beyond `position`. It ends in a message that wasn't erased."""
        ends = [
            each for each in (*self._alike[self._digests[start]], *self._erased) if each.position > position
        ]
        last, length = None, 0
        for at in range(start, len(self._messages)):
            if not (ends := [each for each in ends if self._fits(at, each)]):
                break
            if whole := [each for each in ends if not each.erased]:
                last = max(whole, key=lambda each: (self._has_same_id(at, each), -each.position))
                length = at - start + 1
            ends = [after for each in ends for after in self._next[each.id]]
        run = [last] if last else []
        while len(run) < length:
            run.append(self._stored[run[-1].follows or ""])
        return run[::-1]


@strawberry.input(description="A message of a conversation, as it would be observed.")
class MessageInput:
    content: str = described("Its text.")
    quality: Quality = described("Its class.")
    actor: str | None = optional("The person who said it.")
    id: str | None = optional("The caller's id for it.")


@strawberry.type(description="What is stored of a conversation.")
class KnownMessages:
    observations: list[strawberry.ID | None] = described("For each message, its observation or null.")
    beliefs: list[strawberry.ID] = described("The latest 500 beliefs from those that hold, for `basedOn`.")


@strawberry.type
class ConversationQueries:
    @resolver("Which messages were already observed with `message`, in this scope's conversation.")
    def known_messages(
        self,
        info: Info,
        scope: Where,
        messages: Annotated[list[MessageInput], about("Up to 10,000, oldest first.")],
    ) -> KnownMessages:
        listed, reader = _Conversation.parse(messages=messages).messages, read(info, scope, None, None)
        known = _Alignment(reader, scope_of(scope).layer, listed).known()
        ids, beliefs = [strawberry.ID(each.id) if each else None for each in known], []
        if not all(known):
            yielded = [id for each in known if each for id in each.yielded][-_MOST_BELIEFS:]
            claims = reader.get(yielded, Claim)
            beliefs = [strawberry.ID(id) for id in yielded if id in claims and claims[id].holds]
        return KnownMessages(observations=ids, beliefs=beliefs)
