import json

import pytest
from graphql import build_schema, find_breaking_changes, parse, print_ast, validate

from beliefgraph.cli.app import main
from beliefgraph.server.agent_schema import examples
from beliefgraph.server.schema import schema
from beliefgraph.views.tokens import load_tokenizers


@pytest.fixture
def printed(capsys):
    with pytest.raises(SystemExit):
        main(["schema", "--for", "agent"])
    return capsys.readouterr().out


def test_the_agents_schema_fits_a_prompt(printed):
    assert max(len(tokenizer.encode(printed)) for tokenizer in load_tokenizers()) < 4_000


def test_whatever_it_allows_the_whole_schema_does(printed):
    assert find_breaking_changes(build_schema(printed), build_schema(str(schema))) == []


def test_its_examples_run_on_an_agent_key(api, printed):
    shown = "\n".join(line[2:] for line in printed.partition("# Examples, in order:\n")[2].splitlines())
    assert shown == examples().rstrip()
    assert validate(build_schema(printed), parse(shown)) == []
    agent = api.as_role("AGENT")
    _, read, acted, supposed, challenged, why = (
        agent.run(print_ast(operation).replace('"deal"', json.dumps(api.namespace)))
        for operation in parse(shown).definitions
    )
    assert "The price is fair. (unverified)" in read["slice"]["text"]
    assert acted["startAction"]["verdict"] == "HOLD"
    assert supposed["compare"]["actions"]["nodes"] == [
        {"id": "pay", "a": {"verdict": "ALLOW"}, "b": {"verdict": "DENY"}}
    ]
    assert challenged["assertClaims"]["undermined"]["nodes"] == [{"id": "buy"}]
    assert why["conflicts"]["nodes"] == [{"beliefs": [{"id": "revenue", "truth": "CONTESTED"}]}]


def test_the_whole_schema_is_printed_by_default(capsys):
    with pytest.raises(SystemExit):
        main(["schema", "--json"])
    assert json.loads(capsys.readouterr().out)["schema"] == str(schema)
