import pytest

from tests.support.api import derived, fact


@pytest.fixture
def deal(api, cli):
    api.claim(fact("bank", source="bank"), fact("books", source="auditor"), derived("solvent", "bank"))
    api.claim(derived("solvent", "books"))
    api.call("decide", decision={"id": "buy", "question": "Buy?", "choice": "Buy", "reliesOn": ["solvent"]})
    action = {"id": "pay", "intent": "Pay \x1b[31m", "decision": "buy", "reversibility": "COMPENSABLE"}
    api.call("proposeAction", action=action)
    cli.become(api.as_role("READER"))


def test_a_reader_supposes_several_things_at_once(cli, deal):
    assert cli.json("suppose", "--fails", "bank")["actions"] == []
    both = ("--fails", "bank", "--without", "auditor")
    text = cli.text("suppose", *both)
    assert "As it is  →  If bank fails and auditor is quarantined" in text
    assert "pay  ALLOW  →  DENY" in text
    assert "\x1b" not in text
    assert cli.text("slice", *both).startswith("warning :: decision buy is undermined")
    assert cli.json("why", "pay", *both)["verdict"] == "DENY"
    compared = cli.json("suppose", "--fails", "bank", "--or-fails", "books")
    assert [(row["id"], row["b"]["truth"]) for row in compared["beliefs"]] == [
        ("bank", "SUPPORTED"),
        ("books", "RETRACTED"),
    ]
    assert cli.refusal("suppose").startswith("BAD_INPUT")
    assert cli.refusal("suppose", "--without", "audtor").startswith("NOT_FOUND")


def test_the_report_is_printed_or_written(cli, deal, tmp_path):
    assert cli.text("report", "pay").startswith("# Report on the action pay")
    cli.text("report", "buy", tmp_path / "buy.html")
    assert "<h1>Report on the decision buy</h1>" in (tmp_path / "buy.html").read_text("utf-8")
    assert "gives no format" in cli.refusal("report", "pay", tmp_path / "pay.pdf")
    assert cli.refusal("report", "bank").startswith("BAD_INPUT")


def test_a_copy_is_declared_recalled_with_its_original_and_withdrawn(api, cli):
    api.claim(fact("a", source="acme"), fact("b", source="wire"))
    assert cli.refusal("declare-copy", "wire", "--of", "acmee").startswith("NOT_FOUND")
    assert "Declared wire a copy of acme" in cli.text("declare-copy", "wire", "--of", "acme")
    assert "Copied by 1 source\n  wire" in cli.text("recall", "acme", "--dry-run")
    cli.text("declare-copy", "wire", "--withdraw")
    assert cli.json("recall", "acme")["copies"] == []
