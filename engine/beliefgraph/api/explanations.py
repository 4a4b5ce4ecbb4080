"""Explanations and weak points in the schema."""

import strawberry

from beliefgraph.api.beliefs import Belief, Evidence, Warrant
from beliefgraph.api.fields import Row, described, resolver
from beliefgraph.api.nodes import Source
from beliefgraph.truth import records
from beliefgraph.views import explain


@strawberry.type(description="One reason for a claim's standing.")
class Reason(Row):
    record: strawberry.Private[explain.Reason]

    kind: explain.Because = described("What kind of reason it is.")
    text: str = described("The reason in words.")

    @resolver("The premises, exceptions or opponents that it names.")
    def beliefs(self) -> list[Belief]:
        return self.related("beliefs", Belief, records.Claim, lambda reason: reason.beliefs)

    @resolver("The evidence that it names.")
    def evidence(self) -> list[Evidence]:
        return self.related("evidence", Evidence, records.Evidence, lambda reason: reason.evidence)

    @resolver("The warrant whose premises or exceptions it names.")
    def warrant(self) -> Warrant | None:
        return next(iter(self.related("warrant", Warrant, records.Warrant, lambda r: [r.warrant])), None)


@strawberry.type(description="One claim of an explanation, with the reasons for its standing.")
class ExplanationStep(Row):
    record: strawberry.Private[explain.Step]

    depth: int = described("How many premises down from the explained claim it is.")

    @resolver("The claim.")
    def belief(self) -> Belief:
        return self.parts("belief", Belief, lambda step: [step.claim])[0]

    @resolver("Why it stands as it does.")
    def reasons(self) -> list[Reason]:
        return self.parts("reasons", Reason, lambda step: step.reasons)

    @resolver("The step in words.")
    def text(self) -> str:
        return f"{self.record}."


@strawberry.type(description="Why a claim holds or, down to the root cause, why it doesn't.")
class Explanation(Row):
    record: strawberry.Private[explain.Explanation]

    text: str = described("The explanation in words: a line a step, indented by depth, then the root causes.")
    truncated: bool = described("There were more than 200 steps. The roots are still found.")

    @resolver("The explained claim.")
    def belief(self) -> Belief:
        return self.parts("belief", Belief, lambda explanation: [explanation.claim])[0]

    @resolver("The claim and then its premises, depth first, each once.")
    def steps(self) -> list[ExplanationStep]:
        return self.parts("steps", ExplanationStep, lambda explanation: explanation.steps)

    @resolver("Where the failure begins or, for a claim that holds, where its evidence is.")
    def roots(self) -> list[ExplanationStep]:
        return self.parts("roots", ExplanationStep, lambda explanation: explanation.roots)


@strawberry.type(description="The smallest sets whose loss would take a claim down, smallest first.")
class WeakPoints:
    sources: list[list[Source]] = described(
        "Sets of sources: quarantine one set, and the claim doesn't hold."
    )
    premises: list[list[Belief]] = described("Sets of claims with evidence: retract one set, likewise.")
    truncated: bool = described("The search stopped at `first` or at its bound, so there may be more.")
