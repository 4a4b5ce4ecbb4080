"""Runs the `python` and `graphql` blocks of the README and the manual.

A page's blocks run from top to bottom, as an OWNER, and share state: Python's variables and what is stored.
Every namespace that a page names is replaced by a new one, so pages never meet.

Every GraphQL block is validated against the schema. It is also run, unless it is a subscription or needs
variables. A block whose fence says `python no-run` or `graphql no-run` is only compiled or validated.
"""

import re
from pathlib import Path
from typing import NamedTuple

import pytest
from graphql import NonNullTypeNode, OperationDefinitionNode, OperationType, parse, validate

from beliefgraph.base import transport
from beliefgraph.server.schema import schema
from tests.support.api import Refused
from tests.support.client import environment_for

ROOT = Path(__file__).parents[2]
FENCE = re.compile(r"^( *)```(python|graphql)\b([^\n]*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
NAMESPACE = re.compile(r"""(\bnamespaces?\s*[:=]\s*\[?|\b(?:Async)?Beliefs\()(["'])([^"'*]+)\2""")


class Snippet(NamedTuple):
    language: str
    runs: bool
    code: str


def snippets(text, suffix=""):
    for match in FENCE.finditer(text):
        indent, language, flags, code = match.groups()
        code = NAMESPACE.sub(rf"\1\2\3{suffix}\2", re.sub(f"(?m)^{indent}", "", code))
        # Blank lines in front, so that an error gives the line of the page.
        yield Snippet(
            language, "no-run" not in flags.split(), "\n" * text.count("\n", 0, match.start(4)) + code
        )


def run_graphql(api, snippet):
    document = parse(snippet.code)
    assert validate(schema._schema, document) == []
    operations = [part for part in document.definitions if isinstance(part, OperationDefinitionNode)]
    for operation in operations if snippet.runs else ():
        variables = operation.variable_definitions or ()
        needs_variables = any(isinstance(v.type, NonNullTypeNode) and not v.default_value for v in variables)
        if operation.operation is not OperationType.SUBSCRIPTION and not needs_variables:
            request = {"query": snippet.code, "operationName": operation.name and operation.name.value}
            headers = {"Authorization": f"Bearer {api.key}"}
            for error in (
                api.server.http.post("/graphql", json=request, headers=headers).json().get("errors", ())
            ):
                raise Refused(error)


def run_page(api, text, name):
    variables = {"__name__": "__main__"}
    for snippet in snippets(text, f"-{api.namespace}"):
        if snippet.language == "graphql":
            run_graphql(api, snippet)
        else:
            code = compile(snippet.code, name, "exec")
            if snippet.runs:
                exec(code, variables)


PAGES = [
    page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if FENCE.search(page.read_text())
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_snippets_run(api, page, tmp_path, monkeypatch):
    for name, value in environment_for(api, tmp_path).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    run_page(api, page.read_text(), str(page))


@pytest.mark.parametrize(
    ("block", "error"),
    [
        ("python\n1 / 0", ZeroDivisionError),
        ("python no-run\ndef", SyntaxError),
        ("graphql no-run\n{ nothing }", AssertionError),
        ('graphql\n{ explain(scope: {namespace: "a"}, id: "missing") { text } }', Refused),
    ],
)
def test_a_broken_snippet_is_caught(api, block, error):
    with pytest.raises(error):
        run_page(api, f"```{block}\n```\n", "page.md")


def test_the_clients_operations_fit_the_schema():
    names = [path.stem for path in ROOT.glob("graphql/operations/client_*.graphql")]
    faults = {name: validate(schema._schema, parse(transport.operation(name))) for name in names}
    assert faults == {name: [] for name in names}
    assert names
