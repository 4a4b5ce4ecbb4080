"""Reading goals, gaps, clarity and moves."""

from typing import Annotated

import strawberry

from beliefgraph.api.fields import Info, about, described, resolver
from beliefgraph.api.inputs import Cite, Layers, Speaker, Where, read, view
from beliefgraph.api.paging import Window
from beliefgraph.api.slices import Slice
from beliefgraph.features.guidance import prompts
from beliefgraph.features.guidance.schema import Guidance
from beliefgraph.features.guidance.survey import Survey
from beliefgraph.views.reader import Reader
from beliefgraph.views.slice import SliceRequest


@strawberry.type(description="What to put before a model for one turn.")
class Prompt:
    text: str = described("The slice's lines, and then any moves. All of it keeps to the budget.")
    slice: Slice = described("The slice in it.")
    slice_budget: int = described("The budget that was left for the slice.")


@strawberry.type
class GuidanceQueries:
    @resolver("A slice for a message, with next moves where something is at stake, in one budget.")
    def prompt(
        self,
        info: Info,
        scope: Where,
        query: Annotated[str | None, about("The message, of any length.")] = None,
        budget: Annotated[int, about("The most tokens to use.")] = 250,
        moves: Annotated[int, about("The most moves to name.")] = 3,
        speaker: Speaker = None,
        cite: Cite = False,
    ) -> Prompt:
        request = SliceRequest.parse(query=query, budget=budget, speaker=speaker, cite=cite)

        def see(reader: Reader) -> Prompt:
            text, shown, left = prompts.prompt(reader, request, Window.of(moves, None).first)
            return Prompt(text=text, slice=Slice.wrap(reader, [shown])[0], slice_budget=left)

        return view(info, scope, None, None, see)

    @resolver("The scope's open goals, gaps and conflicts, its clarity, and the next moves.")
    def guidance(self, info: Info, scope: Where, layers: Layers = None) -> Guidance:
        return Guidance(survey=Survey(read(info, scope, None, layers)))
