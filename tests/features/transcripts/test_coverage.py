"""A check validates what it could have covered."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beliefgraph.features.transcripts.logs import CallStatus, State, objection_to_command, step
from tests.support.fuzzing import examples
from tests.support.transcripts import RULES, edit, edit_for, folded, held, result, shell, steps, validation

PASS = "3 passed in 0.1s"
FAIL = "FAILED tests/test_cart.py::test_total - assert 3 == 4\n1 failed in 0.1s"
PYTEST, RUFF = shell("pytest", PASS), shell("ruff check .", "All checks passed!")
WORKTREE = "/app/.claude/worktrees/w"
PULLED = "Fast-forward\n {} | 4 ++--\n 1 file changed, 2 insertions(+), 2 deletions(-)"


@pytest.mark.parametrize(
    ("path", "command", "covered"),
    [
        ("server/a.go", "pytest", False),
        ("server/a.go", "npx tsc --noEmit", False),
        ("web/a.ts", "bin/rails test", False),
        ("web/a.js", "bin/rails test", True),
        ("web/a.css", "go test ./...", False),
        ("a.rs", "python check.py", False),
        ("Cargo.toml", "npm test", False),
        ("deploy.sh", "cargo test", False),
        ("deploy.sh", "shellcheck deploy.sh", True),
        ("a.py", "actionlint", False),
        ("a.go", "make test", True),
        ("a.js", "node build.js", True),
        ("a.py", "node build.js", False),
        ("a.kt", "./gradlew test", True),
        ("settings.yaml", "pytest", True),
        ("a.py", "ruff check b.py", False),
        ("src/a.py", "cd src && ruff check a.py", True),
        ("settings.yaml", "node --check a.js", False),
        ("api/a.ts", "cd web && npm test", False),
        ("api/a.ts", "npm --prefix web test", False),
        ("packages/ui/a.ts", "cd apps/web && npm test", True),
        ("apps/web/a.ts", "cd apps/api && pnpm --filter @shop/web exec tsc", True),
        ("apps/api/a.ts", "pnpm --filter web build", False),
        ("core/a.c", "cd build && make", True),
        ("internal/a/a.go", "cd internal/b && go test", True),
        ("a.py", "cd ../other && pytest", False),
        ("a.py", "cd /tmp/copy && pytest", False),
        ("a.py", "pytest /other/tests", False),
        ("a.go", "make -C /other test", False),
        ("/other/a.py", "pytest", False),
        ("/other/a.py", "cd /other && pytest", True),
        ("a.py", "cd /tmp && python repro.py", True),
        ("a.py", "cd /other && python repro.py", False),
        ("a.py", "cd /data && python /app/main.py", True),
        ("a.py", "cd $(git rev-parse --show-toplevel) && pytest", True),
        ("a.py", f"cd {WORKTREE} && pytest", False),
        (f"{WORKTREE}/a.py", "pytest", False),
        (f"{WORKTREE}/a.yaml", "pytest", False),
        (f"{WORKTREE}/a.py", f"cd {WORKTREE} && pytest", True),
    ],
)
def test_what_a_pass_covers(path, command, covered):
    assert validation(edit(path), shell(command)) == ("complete" if covered else "pending")


def test_the_belief_names_the_files_that_are_still_unchecked():
    events = [edit("a.go"), edit("b.py"), edit(f"{WORKTREE}/c.py"), PYTEST]
    assert held(*events)["validation_pending"].text.startswith(
        "The edits to a.go and c.py in w are unchecked"
    )
    events += [edit("d.py"), PYTEST, shell("go vet ./..."), shell(f"cd {WORKTREE} && pytest")]
    assert validation(*events) == "complete"


def test_an_unchecked_file_is_not_forgotten_among_many():
    many = result("apply_patch", paths=tuple(f"m{number}.py" for number in range(250)), status=CallStatus.OK)
    assert validation(edit("a.go"), many, PYTEST) == "pending"


@pytest.mark.parametrize(
    ("failed", "output", "passed", "repaid"),
    [
        ("pytest", FAIL, "ruff check .", False),
        ("pytest", FAIL, "python -c 'import shop.cart'", False),
        ("pytest", FAIL, "pytest tests/test_tax.py", False),
        ("pytest", FAIL, "pytest -k shipping", False),
        ("pytest", FAIL, "pytest tests/test_cart.py -k total", True),
        ("pytest", FAIL, "make test", True),
        ("make test-e2e", FAIL, "make test", False),
        ("mypy .", "a.py:3: error: Bad", "ruff check .", False),
        ("mypy .", "a.py:3: error: Bad", "pytest", False),
        ("mypy .", "a.py:3: error: Bad", "make typecheck", True),
        ("ruff check .", "Found 2 errors.", "flake8", False),
        ("ruff check .", "Found 2 errors.", "make lint", True),
        ("black --check .", "would reformat a.py", "black . && pytest", True),
        ("python repro.py", "KeyError: 3", "ruff check .", False),
        ("python repro.py", "KeyError: 3", "pytest", True),
        ("npm test", "1 failing", "pytest", True),
        ("ruff check src/shop/cart.py", "Found 2 errors.", "ruff check b.py && pytest", False),
        ("make check", FAIL, "make lint", False),
        (
            "ruff check format.py --output-format=concise src",
            "Found 2 errors.",
            "ruff format && pytest",
            False,
        ),
        ("go test ./a", "--- FAIL: TestA", "go test ./b", False),
        ("cargo test total", "test result: FAILED", "cargo test tax", False),
        ("cargo test total", "test result: FAILED", "cargo test -p shop", True),
        ("mvn -q test", "Tests run: 3, Failures: 1", "mvn -q compile", False),
        ("mvn test", "Tests run: 3, Failures: 1", "mvn -q test", True),
        ("./gradlew test", "A > b FAILED", "./gradlew build", True),
        ("./gradlew test", "A > b FAILED", "./gradlew build -x test", False),
    ],
)
def test_a_failure_from_before_an_edit_needs_a_pass_of_its_own_kind(failed, output, passed, repaid):
    beliefs = held(edit_for(passed), shell(failed, output, 1), edit_for(passed), shell(passed))
    assert ("action_ready" in beliefs, "validation_pending" in beliefs) == (repaid, not repaid)


def test_a_linter_that_could_not_compile_the_code_is_answered_by_its_tests():
    for output, state in (
        ("vet: a.go:3:1: undefined: b", "complete"),
        ("a.go:3:1: unreachable code", "pending"),
    ):
        assert validation(shell("go vet", output, 1), edit("a.go"), shell("go test")) == state


def test_a_failure_before_the_first_edit_is_owed_too():
    text = held(shell("pytest", FAIL, 1), edit(), RUFF)["validation_pending"].text
    assert text == "The edits to cart.py are unchecked: `pytest` failed, and has not passed since"


CHANGES = [
    shell("git pull", PULLED.format("src/tax.py")),
    shell("git pull -q"),
    shell("git rebase main", "Successfully rebased and updated refs/heads/a."),
    shell("git merge main | tail", "CONFLICT (content): Merge conflict in a.py"),
    shell("git rebase main", "error: could not apply 1a2b3c4", 1),
    shell("git stash pop", "CONFLICT (content): Merge conflict in a.py", 1),
    shell("python manage.py makemigrations", "Migrations for 'shop':"),
    shell("bin/rails g model Depot", "      create    app/models/depot.rb"),
    shell("go generate ./..."),
    shell("python scripts/generate_client.py"),
    shell("npm run codegen"),
    shell("protoc --python_out=. a.proto"),
    shell("uv add httpx"),
    shell("pnpm --filter web add -D zod"),
    shell("cargo update"),
    shell("pip install -U httpx", "Successfully installed httpx-1.0"),
]


@pytest.mark.parametrize("change", CHANGES, ids=lambda event: event.command)
def test_merges_generators_and_dependencies_are_changes(change):
    assert validation(edit(), PYTEST, change) == "pending"


@pytest.mark.parametrize(
    "event",
    [
        shell("git pull", "Already up to date."),
        shell("git pull", PULLED.format("README.md")),
        shell("git pull", "fatal: unable to access the remote", 1),
        shell("git merge-base main HEAD; git fetch"),
        shell("python manage.py makemigrations", "No changes detected"),
        shell("npm install; npm ci; uv sync; pip install -e .; npm install -g serve"),
        shell("pip install httpx", "Requirement already satisfied: httpx"),
        shell("uv add nothing", "error: no such package", 1),
        shell("mypy .", "bash: mypy: command not found", 127),
        shell("pytest -k nothing", "3 deselected in 0.1s", 5),
        shell("npm test", "No test files found, exiting with code 1\n ELIFECYCLE  Test failed.", 1),
        shell("python main.py --weight not-a-number", "error: weight must be a number", 2),
        shell("# This should fail\npython main.py -1", "error: too light", 2),
        shell(f"cd {WORKTREE} && pytest", FAIL, 1),
    ],
    ids=lambda event: event.command,
)
def test_what_is_neither_a_change_nor_a_failure_of_the_edit(event):
    assert set(held(edit(), PYTEST, event)) == {"validation_complete", "action_ready"}


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("python main.py --weight not-a-number", "Traceback (most recent call last):\nValueError: no"),
        ("python test_cart.py invalid", "error: 3 is not 4"),
        ("python main.py 3; echo $?", "error: no price\n1"),
        ("./check.sh", "./check.sh: line 3: totl: command not found"),
        ("lint; python repro.py", "bash: lint: command not found\nTraceback (most recent call last):"),
        ("make", "make: *** No rule to make target 'a.c', needed by 'a.o'.  Stop."),
    ],
)
def test_a_real_failure_is_not_excused(command, output):
    assert validation(edit(), PYTEST, shell(command, output, 1)) == "failed"


def test_a_pull_before_any_edit_is_the_starting_point_and_one_after_reopens_the_edits():
    assert validation(CHANGES[0]) == "none"
    assert validation(edit(), PYTEST, CHANGES[0], shell("npx tsc")) == "pending"
    assert validation(edit(), PYTEST, CHANGES[0], PYTEST) == "complete"
    assert "first merges" in objection_to_command(folded(edit(), PYTEST), "git pull && git push", RULES)


def test_each_checkout_is_gated_by_its_own_changes():
    events = [edit(), PYTEST, shell("git worktree add -b fix /tmp/fix"), edit("/tmp/fix/tax.py")]
    assert objection_to_command(folded(*events), "git commit -am a", RULES) is None
    assert "tax.py in fix" in objection_to_command(folded(*events), "git -C /tmp/fix commit -am a", RULES)
    assert validation(*events, shell("git worktree remove --force /tmp/fix")) == "complete"
    assert not held(*events[2:], shell("git worktree remove --force /tmp/fix"))


def test_a_commit_whose_hooks_run_the_tests_is_a_check():
    assert validation(edit(), shell("git commit -am a", f"{PASS}\n[main 1a2b3c4] a")) == "complete"
    assert validation(edit(), shell(f"git commit -am '{PASS}'", f"[main 1a2b3c4] {PASS}")) == "pending"


def test_a_state_that_the_first_release_saved_goes_on():
    def saved(**verdict):
        check = {"rule": "pytest pytest", "kind": "test", "words": [], "cwd": "/app", "shown": "pytest"}
        fields = {
            "root": "/app",
            "revision": 1,
            "changed": ["a.py"],
            "checks": [check | {"verdict": verdict}],
        }
        return State.from_json(json.dumps(fields))

    passed, failed = saved(outcome="PASSED"), saved(outcome="FAILED", evidence="no pytest", started=False)
    assert (passed.validation, failed.validation) == ("validation_complete", "validation_failed")
    assert step(passed, edit("b.go"), RULES).state.unchecked == ["b.go"]
    assert step(failed, PYTEST, RULES).state.validation == "validation_complete"


# Each pass, with the files that it could cover.
FOLDERS, SUFFIXES = ("/app", WORKTREE, "/other"), {"py": "pytest", "go": "go test ./...", "ts": "npx tsc"}
FILES = [f"{folder}/a.{suffix}" for folder in FOLDERS for suffix in SUFFIXES]
PASSES = [
    (shell(f"cd {folder} && {command}"), {f"{folder}/a.{each}" for each in suffixes})
    for folder in FOLDERS
    for command, suffixes in [
        *((command, [suffix]) for suffix, command in SUFFIXES.items()),
        ("make", SUFFIXES),
    ]
]
OTHERS = [
    shell("pytest", FAIL, 1),
    shell("git commit -m a"),
    shell("black ."),
    shell("go vet", "", 127),
    *CHANGES,
]
HISTORIES = st.lists(
    st.sampled_from([*map(edit, FILES), *(event for event, _ in PASSES), *OTHERS]), max_size=12
)


@examples(150)
@given(HISTORIES, st.sampled_from(FILES), st.sampled_from(["tool", "shell", "patch"]), st.data())
def test_a_change_after_the_last_covering_check_never_leaves_the_state_complete(history, path, how, data):
    change = {
        "tool": edit(path),
        "shell": shell(f"sed -i s/a/b/ {path}"),
        "patch": result("apply_patch", removed_paths=(path,), status=CallStatus.OK),
    }[how]
    uncovering = [event for event, files in PASSES if path not in files]
    later = data.draw(st.lists(st.sampled_from([*uncovering, *map(edit, FILES), *OTHERS]), max_size=8))
    for taken in steps(*history, change, *later)[len(history) :]:
        assert taken.state.validation in ("validation_pending", "validation_failed")
        assert taken.state.beliefs["action"].type == "action_blocked"


@examples(60)
@given(HISTORIES, st.sampled_from(CHANGES))
def test_no_history_makes_a_merge_or_a_generator_harmless(history, change):
    assert validation(edit(), *history, *(event for event, _ in PASSES), change) != "complete"
