"""A feature in one folder: sticky notes."""

from dataclasses import dataclass

import strawberry

from beliefgraph.api.fields import Info, resolver
from beliefgraph.api.inputs import Where, scope_of
from beliefgraph.base.vocabulary import NodeKind, Role
from beliefgraph.engine import Feature
from beliefgraph.kernel.commands.base import Command, Result
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Record, content


@dataclass(kw_only=True)
class Sticky(Record):
    NODE = NodeKind.OBSERVATION

    text: str | None = content()


class Stick(Command):
    ROLE = Role.AGENT
    DEED = "stick a note"

    text: str

    def apply(self, draft):
        return Result(record=draft.add(Sticky(id=draft.new_id(Sticky), text=self.text)).id)


@strawberry.type
class Queries:
    @resolver("The notes.")
    def stickies(self, info: Info, scope: Where) -> list[str]:
        reader = info.context.read(scope_of(scope))
        return [note.text for note in reader.shown(reader.catalogue.page(Selection(Sticky), 100))]


@strawberry.type
class Mutations:
    @resolver("Sticks a note. AGENT.")
    def stick(self, info: Info, scope: Where, text: str) -> int:
        return info.context.write(scope_of(scope), Stick(text=text)).seq


FEATURE = Feature(name="stickies", kinds=(Sticky,), queries=(Queries,), mutations=(Mutations,))
