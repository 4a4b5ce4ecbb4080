"""What one server process keeps for reading text."""

from beliefgraph.base.calls import Lines
from beliefgraph.engine import Engine
from beliefgraph.engine.feature import Chore
from beliefgraph.features.text.endpoint_extractor import configured_extractor
from beliefgraph.features.text.flights import Flights


class Intake:
    def __init__(self, engine: Engine) -> None:
        self.extractor = configured_extractor()
        self.flights = Flights()
        self.turns = Lines(1, "An earlier observation in this layer is still being judged")
        self.chores: list[Chore] = []
