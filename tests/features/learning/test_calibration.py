import pytest

from beliefgraph.base.errors import BadInput
from beliefgraph.base.inputs import Scope, WriteOptions
from beliefgraph.features.learning.calibrating import SETTING, Schedule, study
from beliefgraph.features.learning.commands.calibration import Calibrate
from beliefgraph.kernel.authority import OWNER
from tests.support.api import Refused, derived, fact, seen
from tests.support.learning import act, calibrate, confidence, propose, track, trusts, verdict

SCORES = (
    "scores { nodes { label by name count brier overconfident reliability { count forecast observed } } }"
)


def scores(calibration):
    return {(s.pop("label"), s.pop("by"), s.pop("name")): s for s in calibration["scores"]["nodes"]}


def overconfident(api):
    return [key[1:] for key, score in scores(calibrate(api, SCORES)).items() if score["overconfident"]]


def test_scores_walk_forward_and_keep_beliefs_apart_from_actions(api):
    (true, *_) = track(api, api, "wiki", right=4, wrong=0, type="price")
    track(api, api, "wiki", right=0, wrong=2, type="stock")
    act(api, "FAILURE", true)
    found = scores(calibrate(api, SCORES))
    assert found["BELIEF", "SOURCE", "wiki"]["reliability"] == [
        {"count": 4, "forecast": 0.6, "observed": 1},
        {"count": 2, "forecast": 0.8, "observed": 0},
    ]
    assert {key: (score["count"], score["brier"]) for key, score in found.items()} == {
        ("BELIEF", "ALL", ""): (6, 0.32),
        ("BELIEF", "SOURCE", "wiki"): (6, 0.32),
        ("BELIEF", "QUALITY", "EXTERNAL_DOCUMENT"): (6, 0.32),
        ("BELIEF", "TYPE", "price"): (4, 0.16),
        ("BELIEF", "TYPE", "stock"): (2, 0.64),
        ("ACTION", "ALL", ""): (1, 0.25),
        ("ACTION", "TOOL", "refund"): (1, 0.25),
    }
    assert scores(api.call("calibration", SCORES)) == found


def test_an_overconfident_source_holds_what_rests_on_it_alone_until_its_confidence_is_right(api):
    track(api, api, "flaky", right=10, wrong=10, quality="TOOL_RESULT")
    api.claim(fact("shaky", source="flaky"), derived("follows", "shaky"), fact("sound"))
    api.claim({"id": "backed", "text": "Both say so.", "evidence": [seen("flaky"), seen("probe")]})
    waiting = propose(api, "follows")
    assert waiting["verdict"] == "ALLOW"

    assert overconfident(api) == [("SOURCE", "flaky")]
    held = api.call("action", id=waiting["id"])
    assert held["verdict"] == "HOLD"
    assert "overconfident" in held["reasons"][0]
    assert api.truth("follows") == "SUPPORTED"
    assert propose(api, "sound", "backed")["verdict"] == "ALLOW"
    assert propose(api, "shaky", reversibility="REVERSIBLE")["verdict"] == "ALLOW"
    assert api.problems() == []

    track(api, api, "flaky", right=25, wrong=15, quality="TOOL_RESULT")
    assert overconfident(api) == []
    assert api.call("action", id=waiting["id"])["verdict"] == "ALLOW"
    assert api.problems() == []


def test_a_type_that_many_sources_get_wrong_is_overconfident(api):
    claims = [fact(f"eta-{n}", source=f"carrier-{n}", type="estimate") for n in range(20)]
    api.claim(*claims, fact("eta", source="new", type="estimate"), fact("weight", source="new"))
    api.claim(*(verdict(claim["id"], at < 8) for at, claim in enumerate(claims)))
    waiting = propose(api, "eta")
    assert overconfident(api) == [("TYPE", "estimate")]
    assert api.call("startAction", id=waiting["id"])["status"] == "PROPOSED"
    assert propose(api, "weight")["verdict"] == "ALLOW"
    assert api.problems() == []


def test_an_agents_misses_hold_nobody_elses_actions(api):
    track(api.as_role("AGENT"), api, "probe", right=0, wrong=25)
    api.claim(fact("sound"))
    assert overconfident(api) == []
    assert (propose(api, "sound")["verdict"], confidence(api, "sound")) == ("ALLOW", 0.9)


def test_dry_runs_retries_and_history(api):
    with pytest.raises(Refused, match="NOT_FOUND"):
        calibrate(api)
    track(api, api, "wiki", right=1, wrong=2)
    dry = calibrate(api, SCORES, dryRun=True)
    assert (api.call("calibration", "throughSeq"), trusts(api)) == (None, {})
    assert calibrate(api, SCORES, idempotencyKey="once") == dry

    track(api, api, "wiki", right=3, wrong=0)
    assert calibrate(api, SCORES, idempotencyKey="once") == dry
    assert calibrate(api, SCORES, dryRun=True) == calibrate(api, SCORES) != dry
    assert api.call("calibration", SCORES, asOf={"seq": 3}) == dry
    assert trusts(api, asOf={"seq": 3})["wiki", None]["right"] == 1


def test_the_schedule_calibrates_what_has_changed_once_a_period(api, server, clock):
    track(api, api, "wiki", right=1, wrong=2)
    one, another = (Schedule(server.engine, {SETTING: "2"}) for _ in range(2))
    assert not one.calibrate_if_due(api.namespace)
    clock.advance(hours=3)
    assert one.calibrate_if_due(api.namespace)
    assert trusts(api)["wiki", None]["wrong"] == 2
    track(api, api, "wiki", right=1, wrong=0)
    assert not another.calibrate_if_due(api.namespace)
    clock.advance(hours=3)
    assert another.calibrate_if_due(api.namespace)
    clock.advance(hours=3)
    assert not one.calibrate_if_due(api.namespace)


def test_the_chore_runs_unless_it_is_switched_off(api, server, monkeypatch):
    # The database is shared, and the other tests' namespaces must be left alone.
    monkeypatch.setattr(
        "beliefgraph.features.learning.calibrating.list_namespaces", lambda *_: [(api.namespace, 2)]
    )
    track(api, api, "wiki", right=1, wrong=2)
    Schedule(server.engine, {SETTING: "0"}).run()
    assert trusts(api) == {}
    chore = Schedule(server.engine, {SETTING: "1e-9"})
    track(api, api, "wiki", right=1, wrong=0)
    chore.run()
    assert trusts(api)["wiki", None]["right"] == 2


@pytest.mark.parametrize("setting", ["daily", "-1", "nan", "inf"])
def test_a_bad_schedule_is_refused(server, setting):
    with pytest.raises(BadInput, match=SETTING):
        Schedule(server.engine, {SETTING: setting})


def test_a_slower_server_does_not_overwrite_a_newer_calibration(api, server):
    engine, scope = server.engine, Scope(namespace=api.namespace)
    track(api, api, "wiki", right=1, wrong=0)
    slow = study(engine, engine.session(api.key).read(scope).snapshot)
    track(api, api, "wiki", right=1, wrong=0)
    calibrate(api)
    assert not engine.writer.write(OWNER, scope, Calibrate(lessons=slow), WriteOptions()).changed
    assert trusts(api)["wiki", None]["right"] == 2
