"""What one server process keeps for reading text."""

from beliefgraph.base.calls import Lines
from beliefgraph.engine import Engine
from beliefgraph.engine.feature import Chore
from beliefgraph.features.text.endpoint import configured_endpoint
from beliefgraph.features.text.endpoint_extractor import EndpointExtractor
from beliefgraph.features.text.endpoint_judge import EndpointJudge
from beliefgraph.features.text.extraction import Extractor
from beliefgraph.features.text.flights import Flights
from beliefgraph.features.text.judges import Judge, LearnedJudge
from beliefgraph.features.text.local_extractor import LocalExtractor


class Intake:
    def __init__(self, engine: Engine) -> None:
        learned = LearnedJudge(off=engine.models.off, careful=not engine.models.light)
        self.judge: Judge = learned
        self.extractor: Extractor = LocalExtractor(learned)
        if endpoint := configured_endpoint():
            self.judge = EndpointJudge(endpoint, learned)
            self.extractor = EndpointExtractor(endpoint, self.extractor)
        self.flights = Flights()
        self.turns = Lines(1, "An earlier observation in this layer is still being judged")
        self.chores: list[Chore] = []
