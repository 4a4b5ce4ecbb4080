from beliefgraph.base import shipped
from tests.support.command_line import CommandLine
from tests.support.storage import places_of

LOG = shipped.folder("seeds") / "transcripts" / "checkout.jsonl"


def record(api, *texts, **options):
    events = [{"key": str(at), "kind": "USER_MESSAGE", "text": text} for at, text in enumerate(texts)]
    return api.call("recordEvents", "added", events=events, **options)["added"]


def test_an_erased_event_is_not_recorded_again_and_another_logs_is(api):
    record(api, "Fix the cart", "I live in Porto")
    events = api.call("observations", "nodes { id }")["nodes"]
    api.call("erase", "seq", ids=[events[1]["id"]])
    record(api, "Fix the cart", "I live in Porto")
    assert record(api, "Fix the cart", "I live in Porto", restart=True) == 1
    assert places_of(api, "Porto") == []

    api.call("eraseNamespace", "seq")
    assert record(api, "Fix the cart", "I live in Porto") == 0
    assert record(api, "Fix the till", "I live in Leeds") == 2
    assert api.problems() == []


def test_importing_an_erased_transcript_again_brings_nothing_back_and_says_so(api, monkeypatch, capsys):
    cli = CommandLine(api, monkeypatch, capsys)
    first = cli.json("import", LOG)
    api.call("eraseSource", "seq", source=first["source"])
    again = cli.json("import", LOG)
    assert again["added"] == 0
    assert any("erased" in warning for warning in again["warnings"])
    assert cli.json("import", LOG, "--thread", "other")["added"] == first["added"]
