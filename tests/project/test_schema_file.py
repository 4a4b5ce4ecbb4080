from graphql import build_schema, parse, validate

from beliefgraph.base import shipped
from beliefgraph.base.transport import operation
from beliefgraph.server.schema import schema

FOLDER = shipped.folder("graphql")


def test_the_schema_file_is_fresh():
    assert (FOLDER / "schema.graphql").read_text("utf-8") == f"{schema}\n", "Run `make generate`."


def test_every_shipped_operation_is_valid():
    served = build_schema(str(schema))
    paths = (FOLDER / "operations").glob("*.graphql")
    errors = {path.name: validate(served, parse(operation(path.stem))) for path in paths}
    assert errors
    assert {name: found for name, found in errors.items() if found} == {}
