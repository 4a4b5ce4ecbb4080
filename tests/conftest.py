import os
import uuid
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta

import pytest

from beliefgraph.store.connection import Connection
from beliefgraph.store.local import Settings
from benchmarks.database import scratch_database
from tests.support.api import Api, serving

# A test that moves the clock would otherwise set off the calibration and expiry of every namespace.
os.environ["BELIEFGRAPH_CALIBRATE_HOURS"] = os.environ["BELIEFGRAPH_IDLE_WORK"] = "0"
# A short-lived Java spends more on its optimising compiler than it gets back.
os.environ.setdefault("BELIEFGRAPH_NEO4J_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
# As the database grows from nothing, Neo4j would spend half of its time planning statements again.
os.environ.setdefault("BELIEFGRAPH_NEO4J_CONFIG", "dbms.cypher.min_replan_interval=1h")


_LONG = {"test_short_run.py", "test_small_run.py", "test_formats.py"}
_DATABASE = pytest.StashKey[Connection]()


def _database(config):
    """The database that NEO4J_URI names, or else one managed server for the whole run."""
    if _DATABASE not in config.stash:
        stack = ExitStack()
        config.add_cleanup(stack.close)
        environment = getattr(config, "workerinput", os.environ)
        # It serves two workers.
        settings = replace(Settings.from_environment(os.environ), heap="1500m")
        config.stash[_DATABASE] = stack.enter_context(scratch_database(environment, settings))
    return config.stash[_DATABASE]


def pytest_collection_modifyitems(items):
    """The long files go early, so that neither worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.name not in _LONG)


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    """Parallel workers share one database."""
    node.workerinput.update(_database(node.config).as_environment())


@pytest.fixture(scope="session")
def neo4j(pytestconfig):
    return _database(pytestconfig)


@pytest.fixture(scope="session")
def server(neo4j):
    """One API server for the whole run. Each test keeps to namespaces of its own."""
    with serving(neo4j) as running:
        yield running


@pytest.fixture
def api(server):
    """The owner, in a new namespace."""
    return Api(server, {"namespace": f"test-{uuid.uuid4().hex[:12]}"})


@pytest.fixture
def clock(server):
    """The server's clock, put right again after the test."""
    yield server.engine.clock
    server.engine.clock.ahead = timedelta()
