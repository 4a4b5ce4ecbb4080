"""Reading what is believed about people."""

from typing import Annotated

import strawberry

from beliefgraph.api.beliefs import Belief
from beliefgraph.api.fields import Info, Row, about, described, resolver
from beliefgraph.api.inputs import Containing, Layers, When, Where, read
from beliefgraph.api.paging import After, First, Page, Window, page_of
from beliefgraph.base.inputs import Input, Name
from beliefgraph.base.phrases import contains
from beliefgraph.views import people


class _Asked(Input):
    person: Name


@strawberry.type(description="A user, or someone who was heard.")
class Person:
    name: str = described("The name of their layers, or of their source after `person:`.")


@strawberry.type(description="A belief about a person.")
class PersonalBelief(Row):
    record: strawberry.Private[people.Personal]

    @resolver("The belief.")
    def belief(self) -> Belief:
        return self.parts("belief", Belief, lambda personal: [personal.claim])[0]

    @resolver("The beliefs about them that it superseded, newest first.")
    def replaced(self) -> list[Belief]:
        return self.parts("replaced", Belief, lambda personal: personal.replaced)


@strawberry.type
class PeopleQueries:
    @resolver("Users, and people who were heard, by name.")
    def people(
        self,
        info: Info,
        scope: Where,
        containing: Containing = None,
        first: First = 100,
        after: After = None,
        as_of: When = None,
        layers: Layers = None,
    ) -> Page[Person]:
        window = Window.of(first, after)
        reader = window.pin(read(info, scope, as_of, layers))
        found = [Person(name=name) for name in people.people(reader) if contains(name, containing)]
        return page_of(found, window, reader.snapshot.seq, list)

    @resolver("The beliefs in a person's layers, those that they said and those about them, newest first.")
    def beliefs_about(
        self,
        info: Info,
        scope: Where,
        person: Annotated[str, about("Their name.")],
        holds: Annotated[bool | None, about("Only those that hold or, if false, the others.")] = None,
        containing: Containing = None,
        first: First = 100,
        after: After = None,
        as_of: When = None,
        layers: Layers = None,
    ) -> Page[PersonalBelief]:
        window = Window.of(first, after)
        reader = window.pin(read(info, scope, as_of, layers))
        found = [
            each
            for each in people.believed_about(reader, _Asked.parse(person=person).person)
            if holds in (None, each.claim.holds) and contains(each.claim.text, containing)
        ]
        return page_of(found, window, reader.snapshot.seq, lambda chosen: PersonalBelief.wrap(reader, chosen))
