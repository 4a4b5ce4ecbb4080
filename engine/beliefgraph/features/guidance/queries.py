"""Reading goals, gaps, clarity and moves."""

import strawberry

from beliefgraph.api.fields import Info, resolver
from beliefgraph.api.inputs import Layers, Where, read
from beliefgraph.features.guidance.schema import Guidance
from beliefgraph.features.guidance.survey import Survey


@strawberry.type
class GuidanceQueries:
    @resolver("The scope's open goals, gaps and conflicts, its clarity, and the next moves.")
    def guidance(self, info: Info, scope: Where, layers: Layers = None) -> Guidance:
        return Guidance(survey=Survey(read(info, scope, None, layers)))
