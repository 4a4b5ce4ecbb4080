from contextlib import closing

import pytest

from beliefgraph.base.errors import Unavailable
from beliefgraph.store.connection import Connection
from beliefgraph.store.database import Database

WHERE = "CALL db.info() YIELD name RETURN name"


def test_the_home_database_is_used_unless_one_is_named(neo4j):
    settings = neo4j.as_environment()
    del settings["NEO4J_DATABASE"]
    unnamed = Connection.from_environment(settings)
    assert unnamed.database is None
    assert Connection.from_environment(unnamed.as_environment()) == unnamed
    with closing(Database(unnamed)) as database:
        assert database.run(WHERE)[0]["name"] == "neo4j"
    named = Connection.from_environment(settings | {"NEO4J_DATABASE": "absent"})
    with closing(Database(named)) as database, pytest.raises(Unavailable, match="no database 'absent'"):
        database.run(WHERE)
