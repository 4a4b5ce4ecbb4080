"""An extractor that a test can hold up or break."""

import threading
from contextlib import contextmanager

from beliefgraph.base.errors import Unavailable
from beliefgraph.features.text.intake import Intake


class Gated:
    """The server's own extractor, behind a gate. `asked` has the text of every call."""

    def __init__(self, real):
        self._real, self.name = real, real.name
        self.asked, self.gate, self.down = [], threading.Event(), False

    def extract(self, text, *more, **options):
        self.asked.append(text)
        self.gate.wait(180)
        if self.down:
            raise Unavailable("The extractor is down.")
        return self._real.extract(text, *more, **options)


@contextmanager
def gated(*servers):
    intakes = [server.engine.part(Intake) for server in servers]
    reals = [intake.extractor for intake in intakes]
    extractor = Gated(reals[0])
    for intake in intakes:
        intake.extractor = extractor
    try:
        yield extractor
    finally:
        extractor.gate.set()
        for intake, real in zip(intakes, reals, strict=True):
            intake.extractor = real
