import pytest

from beliefgraph.api.admission import Admission, Settings


@pytest.fixture
def limited(server):
    """`limited(max_cost=10)` gives the server those settings, with nothing used yet, until the test ends."""

    def limit(**settings):
        admission = Admission(server.engine, Settings(**settings))
        server.app.state.admission = admission
        return admission

    usual = server.app.state.admission
    yield limit
    server.app.state.admission = usual
