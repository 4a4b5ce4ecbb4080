import pytest

from beliefgraph import Beliefs


@pytest.fixture
def beliefs(api):
    """An owner's client, whose namespace must pass the audit afterwards."""
    with Beliefs(api.namespace, agent="assistant", url=api.server.url, key=api.key) as client:
        yield client
    assert api.problems() == []
