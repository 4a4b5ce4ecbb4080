"""What one server process keeps for reading text."""

from beliefgraph.engine import Engine
from beliefgraph.engine.feature import Chore
from beliefgraph.features.text.endpoint_extractor import configured_extractor


class Intake:
    def __init__(self, engine: Engine) -> None:
        self.extractor = configured_extractor()
        self.chores: list[Chore] = []
