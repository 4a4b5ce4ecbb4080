"""The slice in the schema."""

import strawberry

from beliefgraph.api.beliefs import Belief
from beliefgraph.api.fields import Row, described, resolver
from beliefgraph.views import slice as view


@strawberry.type(description="What holds now, for a planner: one line a belief, within a budget of tokens.")
class Slice(Row):
    record: strawberry.Private[view.Slice]

    seq: int = described("The commit that it shows.")
    text: str = described(
        "Lines of `type :: claim` and warnings. Marks: (unverified), (stale), (disputed), (may be outdated)."
    )
    tokens: int = described(
        "At most the budget, and no less than a common BPE tokenizer counts for the text."
    )
    omitted: int = described("How many beliefs that could be in a slice are not in this one.")

    @resolver("The beliefs behind its lines, in order. Warnings are not among them.")
    def beliefs(self) -> list[Belief]:
        return self.parts("beliefs", Belief, lambda cut: cut.beliefs)
