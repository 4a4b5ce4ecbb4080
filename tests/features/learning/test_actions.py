import pytest

from tests.support.api import Refused, fact
from tests.support.command_line import CommandLine
from tests.support.learning import act, propose, track

FORECAST = """enough summary actions outcomes { result frequency { count of low high } }
changes { before after frequency { count of } example { text } }"""
COUNTS = "{ truePositives falsePositives falseNegatives trueNegatives }"
BOTH = f"{{ current {COUNTS} proposed {COUNTS} }}"
REPLAY = f"actions unlabelled outcomes {BOTH} beliefs {BOTH} changed {{ nodes {{ action {{ id }} }} }}"


@pytest.fixture
def cli(api, monkeypatch, capsys):
    return CommandLine(api, monkeypatch, capsys)


def observe(api, content, action, **more):
    observation = {"content": content, "source": "shop", "quality": "TOOL_RESULT", "action": action, **more}
    return api.call("observe", "observation { id }", observation=observation)["observation"]["id"]


def test_a_forecast_waits_for_history_and_counts_effects(api, cli):
    api.claim(fact("a"))
    ids = [act(api.within(thread=f"t{n}"), "FAILURE" if n < 2 else "SUCCESS", "a") for n in range(9)]
    act(api, "UNKNOWN", "a")
    act(api, "FAILURE", "a", tool="email")
    early = api.call("forecast", FORECAST, tool="refund")
    assert (early["enough"], early["actions"], early["outcomes"]) == (False, 9, [])
    assert early["summary"].startswith("Not enough history")

    last = act(api, "SUCCESS", "a")
    for n, id in enumerate(ids):
        observe(api.within(thread=f"t{n}"), f"Order {n} was refunded.", id)
    seen = observe(api, "The merger is off.", last, sensitivity="SECRET")
    effects = "effects { nodes { observationId before after belief { text } } }"
    assert api.call("action", effects, id=last)["effects"]["nodes"] == [
        {
            "observationId": seen,
            "before": None,
            "after": "SUPPORTED",
            "belief": {"text": "The merger is off."},
        }
    ]
    found = api.call("forecast", FORECAST, tool="refund")
    assert found["outcomes"][0] == {
        "result": "SUCCESS",
        "frequency": {"count": 8, "of": 10, "low": 0.4902, "high": 0.9433},
    }
    assert sum(change["frequency"]["count"] for change in found["changes"]) == 10
    assert "8 of 10 succeeded" in cli.text("forecast", "refund")

    reader = api.as_role("READER", clearance="INTERNAL")
    assert reader.call("action", effects, id=last)["effects"]["nodes"] == []
    assert reader.call("forecast", FORECAST, tool="refund")["changes"] == []
    assert api.as_role("AGENT", agent="bot").call("forecast", "actions", tool="refund") == {"actions": 1}


def test_a_policy_is_replayed_with_the_beliefs_of_then(api, cli):
    api.claim(
        fact("firm"), *(fact(id, source="blog", quality="EXTERNAL_DOCUMENT") for id in ("rumour", "hunch"))
    )
    act(api, "SUCCESS", "firm")
    act(api, "SUCCESS", "firm")
    act(api, "FAILURE", "firm")
    changed = [act(api, "PARTIAL", "hunch"), act(api, "SUCCESS", "rumour"), act(api, None, "hunch")]
    act(api, "FAILURE", "hunch", tool="email")
    propose(api, "hunch")
    # Neither must colour what the gate would have seen.
    api.claim(fact("hunch"))
    api.call("retract", id="rumour")

    found = api.call("replayPolicy", REPLAY, tool="refund", minConfidence=0.8)
    assert (found["actions"], found["unlabelled"]) == (6, 1)
    tables = {
        (label, policy): list(counts.values())
        for label in ("outcomes", "beliefs")
        for policy, counts in found[label].items()
    }
    assert tables == {
        ("outcomes", "current"): [0, 0, 2, 3],
        ("outcomes", "proposed"): [1, 1, 1, 2],
        ("beliefs", "current"): [0, 0, 1, 5],
        ("beliefs", "proposed"): [1, 2, 0, 3],
    }
    assert [row["action"]["id"] for row in found["changed"]["nodes"]] == changed[::-1]
    assert "ALLOW -> HOLD  succeeded, on a wrong belief" in cli.text(
        "policy", "replay", "*", "--supported-only"
    )
    assert propose(api, "firm")["verdict"] == "ALLOW"
    with pytest.raises(Refused, match="BAD_INPUT"):
        api.call("replayPolicy", REPLAY, tool="refund", minConfidence=2)

    cli.text("policy", "set", "refund", "--min-confidence", "0.95")
    assert propose(api, "firm")["verdict"] == "HOLD"
    assert cli.json("policy", "replay", "refund")["outcomes"]["current"]["truePositives"] == 2


def test_the_commands_calibrate_and_set_trust(api, cli):
    track(api, api, "wiki\x1b[2J", right=1, wrong=3)
    assert cli.refusal("calibrate", "--latest").startswith("NOT_FOUND")
    assert "Nothing was stored" in cli.text("calibrate", "--dry-run")
    assert cli.json("trust") == []
    assert cli.json("calibrate") == cli.json("calibrate", "--latest")
    assert "source wiki\\x1b[2J" in cli.text("trust")
    assert cli.json("trust", "--agent", "bot", "--set", "0.3", "--lock")[0]["locked"]
    assert cli.json("trust", "--agent", "bot", "--clear") == []
    for arguments in (["--set", "0.3"], ["wiki", "--lock"], ["wiki", "--set", "1", "--clear"]):
        assert cli.refusal("trust", *arguments).startswith("BAD_INPUT")
