import random
import re
from pathlib import Path

import pytest

from beliefgraph.base.errors import BadInput
from beliefgraph.features.transcripts.logs import (
    CallStatus,
    completion_claim,
    gated_action,
    load_rules,
    objection_to_command,
    objection_to_stopping,
    project_rules,
)
from tests.support.transcripts import (
    RULES,
    assistant,
    edit,
    folded,
    held,
    result,
    shell,
    steps,
    user,
    validation,
)

PASS = shell("pytest", "3 passed in 0.1s")
FAIL = shell("pytest", "FAILED tests/test_cart.py::test_total - assert 3 == 4", 1)
ASK = assistant("Shall I deploy to staging?")
DONE = assistant("Done. All tests pass.")
RUNNING = shell("pytest", code=None, status=CallStatus.RUNNING, process="7")
CI_FAILED = shell("gh pr checks", "lint\tfail\t1m", 1)


def test_a_failure_is_diagnosed_fixed_and_put_right():
    story = [edit(), FAIL, edit(), PASS]
    assert [set(held(*story[:end])) for end in range(1, 5)] == [
        {"validation_pending", "action_blocked"},
        {"validation_failed", "action_blocked", "issue_under_diagnosis"},
        {"validation_pending", "action_blocked", "issue_under_diagnosis", "fix_attempted"},
        {"validation_complete", "action_ready"},
    ]
    beliefs = held(*story[:3])
    assert beliefs["fix_attempted"].text == "cart.py was edited to fix `pytest`"
    assert (beliefs["fix_attempted"].half_life, beliefs["validation_pending"].half_life) == (3600, None)
    assert beliefs["action_blocked"].rests_on == (beliefs["validation_pending"].key,)


@pytest.mark.parametrize(
    ("kind", "holds", "events"),
    [
        ("failure_signature_active", False, [FAIL, FAIL, shell("pytest", "FAILED a.py::test_tax", 1)]),
        ("failure_signature_active", True, [FAIL, edit(), FAIL, edit(), FAIL]),
        ("failure_signature_active", False, [FAIL, FAIL, FAIL, PASS]),
        ("failure_signature_active", True, [edit(text="ERROR:\nNo replacement was performed")] * 3),
        ("failure_signature_active", False, [shell("grep a b", code=1)] * 3),
        ("pipeline_running", True, [RUNNING]),
        ("pipeline_running", False, [RUNNING, result("write_stdin", process="7", exit_code=0)]),
        ("pipeline_running", True, [shell("gh pr checks", "lint\tpending\t0", 8)]),
        ("pipeline_failed", True, [CI_FAILED]),
        ("pipeline_failed", True, [shell("dbt run", code=1)]),
        ("pipeline_failed", False, [CI_FAILED, shell("gh pr checks", "lint\tpass\t1m")]),
        ("user_approval_pending", True, [ASK]),
        ("user_approval_pending", False, [ASK, user("Yes, go ahead.")]),
        ("user_approval_pending", True, [ASK, user("OK, but don't deploy")]),
        ("user_approval_pending", True, [ASK, user("Yes, once I have checked it")]),
        ("user_approval_pending", True, [user("Do not commit or push yet."), user("ok")]),
        ("user_approval_pending", False, [user("Don't push yet."), user("Now push it.")]),
        ("user_approval_pending", False, [user("Don't push items twice, and don't release the lock.")]),
        ("user_approval_pending", True, [shell("git push", code=None, status=CallStatus.REFUSED)]),
        ("deploy_pending", True, [ASK, user("yes")]),
        ("deploy_pending", False, [ASK, user("OK, but don't deploy")]),
        ("deploy_pending", False, [user("Why did the deploy fail?")]),
        ("deploy_pending", True, [user("Please deploy it"), shell("fly deploy", "Error: no app", 1)]),
        ("deploy_pending", False, [user("Please deploy it"), shell("fly deploy")]),
        ("report_ready", True, [edit("docs/audit-report.md")]),
        ("completion_claimed", False, [DONE, edit()]),
    ],
)
def test_beliefs_rise_and_fall(kind, holds, events):
    assert (kind in held(*events)) == holds


def test_a_claim_of_completion_conflicts_with_each_unvalidated_state():
    _, claimed, failed, passed = steps(edit(), DONE, FAIL, PASS)
    (claim,) = claimed.changes
    assert (claim.quality, claim.conflicts_with) == (
        "MODEL_INFERENCE",
        (claimed.state.beliefs["validation"].key,),
    )
    assert [c.conflicts_with for c in failed.changes if c.conflicts_with] == [(claim.belief.key,)]
    assert not any(change.conflicts_with for change in passed.changes)


def test_changes_replay_to_the_state():
    pool = [
        edit(),
        edit("b.py"),
        PASS,
        FAIL,
        ASK,
        DONE,
        RUNNING,
        CI_FAILED,
        user("yes"),
        user("don't deploy"),
    ]
    for seed in range(20):
        holding, used = set(), set()
        for taken in steps(*random.Random(seed).choices(pool, k=30)):
            for change in taken.changes:
                key = change.belief.key
                if change.kind == "BEGINS":
                    assert key not in used
                    assert holding >= {*change.belief.rests_on, *change.conflicts_with}
                    holding.add(key)
                    used.add(key)
                assert key in holding
                if change.kind == "ENDS":
                    holding.remove(key)
            beliefs = taken.state.beliefs
            assert holding == {belief.key for belief in beliefs.values()}
            assert (beliefs["validation"].type if "validation" in beliefs else None) == taken.state.validation


@pytest.mark.parametrize(
    ("events", "region", "rule"),
    [
        ([edit()], "EDIT", "tools.edit"),
        ([shell("sed -i s/a/b/ a.py")], "EDIT", "sed-in-place"),
        ([PASS], "VALIDATION", "pytest"),
        ([FAIL, shell("cat a.py")], "FAILURE_DIAGNOSIS", "reading-after-failure"),
        ([CI_FAILED], "PIPELINE_RUN", "ci"),
        ([result("WebFetch")], "DATA_FETCH", "tools.fetch"),
        ([shell("helm upgrade shop .")], "DEPLOY", "cluster-deploy"),
        ([DONE], "REPORT", "speech.completion"),
        ([ASK, user("yes")], "APPROVAL", "speech.agrees"),
        ([shell("frobnicate | head")], "UNCLASSIFIED", None),
        ([user("hello")], "UNCLASSIFIED", None),
    ],
)
def test_regions_name_their_rule(events, region, rule):
    label = steps(*events)[-1].label
    assert (label.region, label.rule) == (region, rule)


@pytest.mark.parametrize(
    ("command", "action"),
    [
        ("git -C app commit -m \"$(cat <<'E'\nFix it's (a) bug\nE\n)\"", "commit"),
        ("git add . && git commit -m x && git push", "push"),
        ("sudo bash -c 'kubectl -n prod apply -f a.yaml'", "deploy"),
        ("npm run deploy:prod", "deploy"),
        ("./scripts/deploy.sh", "deploy"),
        ("git push --dry-run", None),
        ("echo git push; git log --grep commit; git stash push; cargo build --release", None),
    ],
)
def test_gated_actions(command, action):
    assert gated_action(command, RULES) == action


@pytest.mark.parametrize(
    ("message", "claims"),
    [
        ("Done.", True),
        ("I've fixed the bug. Let me know if you need more.", True),
        ("The implementation is complete and all tests pass.", True),
        ("I've fixed the import. Now let me run the tests.", False),
        ("That's fixed; I'm rerunning the tests.", False),
        ("This isn't done: two tests still fail.", False),
        ("Once the tests pass, the work is done.", False),
        ("The log says:\n```\nAll tests pass\n```\nThat is an old log.", False),
    ],
)
def test_claims_of_completion(message, claims):
    assert bool(completion_claim(message, RULES)) == claims


def test_objections():
    pending, complete = folded(edit()), folded(edit(), PASS)
    assert "cart.py" in objection_to_command(pending, "git commit -am x", RULES)
    assert "cart.py" in objection_to_stopping(pending, "Done.", RULES)
    assert "a.py" in objection_to_command(complete, "sed -i s/a/b/ a.py && git commit -am x", RULES)
    assert objection_to_command(pending, "ls", RULES) is None
    assert objection_to_command(complete, "git push", RULES) is None
    assert objection_to_stopping(complete, "Done.", RULES) is None
    forbidden = folded(user("Don't deploy."))
    assert objection_to_command(forbidden, "fly deploy", RULES)
    assert objection_to_command(forbidden, "git commit", RULES) is None


def test_the_documented_rules_extend_the_built_in_ones(tmp_path):
    page = (Path(__file__).parents[3] / "docs/transcripts.md").read_text("utf-8")
    (tmp_path / ".beliefgraph").mkdir()
    (tmp_path / ".beliefgraph/rules.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", page)[1])
    rules = load_rules(project_rules(tmp_path / "src"))
    broken = shell("simcheck run | tail", "DIVERGED at step 3")
    assert (validation(edit(), broken), validation(edit(), broken, rules=rules)) == ("pending", "failed")
    assert validation(edit("generated/a.py"), rules=rules) == "none"
    assert folded(FAIL, edit(), rules=rules).beliefs["fix"].half_life == 600


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("= 1", "not valid TOML"),
        ("[output]\nfailed_test = ['(']", "output.failed_test"),
        ("[half_lives]\nvalidation_pending = 5", "validation_pending"),
        ("[[command]]\nname = 'a'\nprogram = 'a'\ncheck = 'vibes'", "command.0.check"),
    ],
)
def test_bad_rules_are_refused(text, message):
    with pytest.raises(BadInput, match=message):
        load_rules(text)
