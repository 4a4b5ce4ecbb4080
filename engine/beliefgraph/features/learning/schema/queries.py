"""Reading trust, forecasts, calibrations and regions, and replaying a policy."""

from typing import Annotated

import strawberry

from beliefgraph.api.fields import Info, about, resolver
from beliefgraph.api.inputs import AsOf, Containing, Namespace, Scope, When, Where, read
from beliefgraph.api.mutations.acts import (
    LeastVerdict,
    MaxBlastRadius,
    MinConfidence,
    SupportedOnly,
    ToolName,
)
from beliefgraph.api.paging import After, First, Page, Window, page_of
from beliefgraph.base.errors import BadInput
from beliefgraph.base.inputs import Input, Name, Term, Text
from beliefgraph.base.phrases import contains
from beliefgraph.base.vocabulary import Verdict
from beliefgraph.features.learning import forecasts, learned, regions, replay
from beliefgraph.features.learning.schema.calibration import Calibration
from beliefgraph.features.learning.schema.forecasts import Forecast, PolicyReplay
from beliefgraph.features.learning.schema.regions import Placement
from beliefgraph.features.learning.schema.trust import Trust
from beliefgraph.kernel.authority import Sight
from beliefgraph.kernel.commands.tools import SetPolicy
from beliefgraph.views.reader import Reader


class _Asked(Input):
    source: Term | None = None
    agent: Name | None = None
    tool: Name | None = None
    text: Text | None = None


def _everywhere(info: Info, namespace: str, as_of: AsOf | None) -> Reader:
    """Every layer that the key may read: experience is gathered across threads."""
    if as_of is not None and (as_of.valid_at is not None or as_of.turn is not None):
        raise BadInput("What was learned has a history by commit only. Give asOf a seq or a recordedAt.")
    return Reader(read(info, Scope(namespace=namespace), as_of).snapshot, Sight(info.context.key))


@strawberry.type
class LearningQueries:
    @resolver("The trust that was set or learned, the highest first.")
    def trusts(
        self,
        info: Info,
        namespace: Namespace,
        source: Annotated[str | None, about("Only in this source.")] = None,
        agent: Annotated[str | None, about("Only in this agent, and in sources as it reports them.")] = None,
        first: First = 100,
        after: After = None,
        as_of: When = None,
        agents: Annotated[bool | None, about("Only trust in agents or, if false, in sources.")] = None,
        containing: Containing = None,
        lowest_first: Annotated[bool, about("Start from the lowest.")] = False,
    ) -> Page[Trust]:
        window, asked = Window.of(first, after), _Asked.parse(source=source, agent=agent)
        reader = window.pin(_everywhere(info, namespace, as_of))
        found = [
            trust
            for trust in learned.trusts(reader, asked.source, asked.agent)[:: -1 if lowest_first else 1]
            if agents in (None, trust.source is None) and contains(trust.source or trust.author, containing)
        ]
        return page_of(found, window, reader.snapshot.seq, lambda chosen: Trust.wrap(reader, chosen))

    @resolver("The outcomes and changes of belief seen so far for one kind of action.")
    def forecast(
        self,
        info: Info,
        namespace: Namespace,
        tool: Annotated[str, about("The tool that the actions name.")],
        agent: Annotated[str | None, about("Only actions in this agent's layers.")] = None,
        as_of: When = None,
    ) -> Forecast:
        asked = _Asked.parse(tool=tool, agent=agent)
        reader = _everywhere(info, namespace, as_of)
        return Forecast.wrap(reader, [forecasts.forecast(reader, tool, asked.agent)])[0]

    @resolver("The latest calibration. Null before the first.")
    def calibration(self, info: Info, namespace: Namespace, as_of: When = None) -> Calibration | None:
        reader = _everywhere(info, namespace, as_of)
        return Calibration.optional(reader, learned.latest(reader))

    @resolver("The region that a text would fall in, and its prior. Nothing is stored.")
    def placement(self, info: Info, scope: Where, text: Annotated[str, about("The text.")]) -> Placement:
        _Asked.parse(text=text)
        reader, session = read(info, scope), info.context
        found = regions.place(reader, session.engine.models.embedder, text, session.key.clearance)
        return Placement.wrap(reader, [found])[0]

    @resolver("What `setPolicy` with these arguments would have done to the actions taken so far.")
    def replay_policy(
        self,
        info: Info,
        namespace: Namespace,
        tool: ToolName,
        least_verdict: LeastVerdict = Verdict.ALLOW,
        supported_only: SupportedOnly = False,
        min_confidence: MinConfidence = None,
        max_blast_radius: MaxBlastRadius = None,
        as_of: When = None,
    ) -> PolicyReplay:
        policy = SetPolicy.parse(
            tool=tool,
            least_verdict=least_verdict,
            supported_only=supported_only,
            min_confidence=min_confidence,
            max_blast_radius=max_blast_radius,
        )
        reader = _everywhere(info, namespace, as_of)
        return PolicyReplay.wrap(reader, [replay.replay(reader, policy)])[0]
