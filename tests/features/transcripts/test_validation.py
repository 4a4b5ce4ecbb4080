from dataclasses import replace
from datetime import UTC, datetime

import pytest

from beliefgraph.features.transcripts.logs import CallStatus
from tests.support.transcripts import assistant, edit, edit_for, held, result, shell, validation

PASS = "==== 3 passed, 1 warning in 0.10s ===="
FAIL = "FAILED tests/test_cart.py::test_total - assert 3 == 4"

# A command, what it prints when it passes, and what it prints when it fails.
RUNNERS = [
    ("uv run --with pytest-cov pytest -q", "3 passed in 0.1s", "1 failed, 2 passed in 0.1s"),
    ("cd api && CI=1 timeout 60 python3 -m pytest", PASS, "==== 1 error in 0.2s ===="),
    ("poetry run coverage run -m unittest", "Ran 2 tests in 0.1s\n\nOK", "FAILED (failures=1)"),
    ("python manage.py test shop", "Ran 2 tests in 0.1s\n\nOK (skipped=1)", "FAILED (errors=1)"),
    ("tox -e py311", "  congratulations :) (3 seconds)", "  py311: FAIL code 1"),
    (".venv/bin/mypy src", "Success: no issues found in 3 source files", "a.py:3: error: Bad  [misc]"),
    ("uvx ruff check .", "All checks passed!", "Found 2 errors."),
    ("flake8", "", "a.py:1:1: F401 'os' imported but unused"),
    ("pre-commit run --all-files", "ruff......Passed", "ruff......Failed"),
    ("npm test", "Tests:       4 passed, 4 total", "Tests:       1 failed, 3 passed, 4 total"),
    ("pnpm --filter web exec vitest run", " Tests  4 passed (4)", " Tests  1 failed | 3 passed (4)"),
    ("yarn mocha", "  4 passing (9ms)", "  3 passing (9ms)\n  1 failing"),
    ("node --test", "# pass 4\n# fail 0", "# pass 3\n# fail 1"),
    ("bun test", " 4 pass\n 0 fail", " 3 pass\n 1 fail"),
    ("npx playwright test", "  4 passed (3s)", "  1 failed\n  3 passed (3s)"),
    ("turbo run test", "web:test: Tests: 4 passed, 4 total", "web:test: Tests: 1 failed, 4 total"),
    ("npx tsc --noEmit", "", "src/a.ts(3,1): error TS2322: Type 'x' is wrong"),
    ("npm run lint", "✖ 1 problem (0 errors, 1 warning)", "✖ 1 problem (1 error, 0 warnings)"),
    ("npm run build", "✓ built in 1.2s", "error during build:"),
    ("go test ./...", "ok  \tshop/cart\t0.1s", "ok  \tshop/tax\t0.1s\nFAIL\tshop/cart [build failed]"),
    ("go vet ./...", "", "./cart.go:3:2: undefined: total"),
    ("gofmt -l .", "", "cart.go"),
    ("mise exec -- golangci-lint run", "0 issues.", "2 issues:"),
    ("cargo +nightly test", "test result: ok. 2 passed; 0 failed", "test result: FAILED. 1 passed; 1 failed"),
    (
        "cargo nextest run",
        " Summary [ 1s] 2 tests run: 2 passed",
        " Summary [ 1s] 2 tests run: 1 passed, 1 failed",
    ),
    ("cargo clippy -- -D warnings", "    Finished `dev` profile in 1s", "error[E0308]: mismatched types"),
    ("./mvnw -pl core test", "[INFO] BUILD SUCCESS", "[ERROR] Tests run: 3, Failures: 1, Errors: 0"),
    ("./gradlew :core:test", "BUILD SUCCESSFUL in 2s", "CartTest > total() FAILED"),
    ("javac Cart.java", "", "Cart.java:3: error: ';' expected"),
    ("make -j4", "gcc -Werror -c error.c", "make: *** [Makefile:3: all] Error 1"),
    ("gcc -o cart cart.c", "cart.c:3:1: warning: unused", "cart.c:3:1: error: expected ';'"),
    ("ctest", "100% tests passed, 0 tests failed out of 2", "50% tests passed, 1 tests failed out of 2"),
    ("docker compose exec -T web bash -c 'make test'", PASS, FAIL),
    ("python reproduce.py", "total: 4", "Traceback (most recent call last):\nKeyError: 'a'"),
    ("bash scripts/verify.sh", "fine", "❌ total is wrong"),
    ("python -c 'import shop; print(shop.total())'", "4", "NameError: total"),
]


@pytest.mark.parametrize(("command", "passing", "failing"), RUNNERS)
@pytest.mark.parametrize(("suffix", "code"), [(" 2>&1 | tail -20", 0), (" || true", 0), ("", None)])
def test_output_decides_when_the_exit_code_is_hidden(command, passing, failing, suffix, code):
    assert validation(edit_for(command), shell(command + suffix, passing, code)) == "complete"
    assert validation(edit_for(command), shell(command + suffix, failing, code)) == "failed"


@pytest.mark.parametrize(
    ("command", "output", "code", "state"),
    [
        ("pytest > /dev/null", "", 0, "complete"),
        ("pytest", PASS + "\nCoverage is too low", 1, "failed"),
        ("pytest", "ValueError: logged\n" + PASS, 0, "complete"),
        ("make test", FAIL, 0, "failed"),
        ("pytest | tail", "bash: pytest: command not found", 0, "pending"),
        ("pytest && git commit -m x", PASS + "\nnothing to commit", 1, "complete"),
        ("pytest > out.log; echo exit=$?", "exit=1", 0, "failed"),
        ("pytest > out.log; echo exit=$?", "exit=0", 0, "complete"),
        ("pytest | tail -1; echo exit=$?", "exit=0", 0, "pending"),
        ("go build ./... 2>/dev/null || echo broken", "broken", 0, "failed"),
        ("set -o pipefail; pytest | grep -c x", "1", 0, "complete"),
        ("set -e\npytest >/dev/null\nls", "", 0, "complete"),
        ("cargo check 2>&1 | grep error", "", 1, "complete"),
        ("python - <<'E' 2>&1 | tail -3\nassert 0\nE", "AssertionError", 0, "failed"),
        ("pytest >/dev/null; echo '3 passed in 1s'", "3 passed in 1s", 0, "pending"),
        ("(pytest && ls) | wc -l", "9", 0, "pending"),
        ("pytest | head -3", "collected 9 items\n\na.py ...", 0, "pending"),
        ("go test ./... | head -2", "ok  \ta\t0.1s\nok  \tb\t0.1s", 0, "pending"),
        ("go test ./... | grep ok", "ok  \ta\t0.1s", 0, "pending"),
        ("go build ./... 2>&1 | grep error", "", 1, "pending"),
        ("npx tsc | grep cart.ts", "", 1, "pending"),
        ("pytest", "no tests ran in 0.01s", 5, "pending"),
        ("pytest", "==== 3 skipped in 0.01s ====", 0, "pending"),
        ("python -m unittest", "Ran 0 tests in 0.000s\n\nOK", 0, "pending"),
        ("go test -run Nope", "PASS\nok  \ta\t0.1s [no tests to run]", 0, "pending"),
        ("cargo test nope", "test result: ok. 0 passed; 0 failed", 0, "pending"),
        ("pytest | tail", "!!!! KeyboardInterrupt !!!!\n" + PASS, 0, "pending"),
        ("timeout 5 pytest", "a.py ..", 124, "pending"),
        ("timeout 5 cargo build 2>&1 | tail", "   Compiling cart v0.1.0", 0, "pending"),
        ("pytest &", "", 0, "pending"),
        ("make test", "Test 2 FAILED", 0, "failed"),
        ("pytest | tail -1; npm test | grep x", PASS, 0, "pending"),
        ("pytest a | tail -1; pytest b | tail -1", f"{PASS}\n{PASS}", 0, "complete"),
        ("timeout 60 pytest > out.log; echo exit=$?", "exit=0", 0, "complete"),
        ("mise run test -- ./cart/...", "", 0, "complete"),
        ("mvn -q test 2>&1 | tail", "", 0, "complete"),
        ("mvn -q test 2>&1 | tail", "[ERROR] Tests run: 3, Failures: 1, Errors: 0", 0, "failed"),
        ("cargo test 2>&1 | tail -3", "running 0 tests\n\ntest result: ok. 0 passed", 0, "complete"),
        ("cargo test nope 2>&1 | tail -3", "running 0 tests\n\ntest result: ok. 0 passed", 0, "pending"),
        ("cargo build && ./target/debug/shop", "thread 'main' panicked at src/a.rs", 101, "failed"),
        ("python -m shop.cart", "KeyError: 'a'", 1, "failed"),
        ("pytest --collect-only", "3 tests collected", 0, "pending"),
        ("make clean; make -n; npm install jest; black .", "", 0, "pending"),
        ("echo pytest; grep -r 'go test' .; command -v mypy", PASS, 0, "pending"),
        ("python -c 'import shop; print(shop.__version__)'", "1.0", 0, "pending"),
        ("pytest && sed -i s/a/b/ cart.py", PASS, 0, "pending"),
        ("sed -i s/a/b/ cart.py && pytest", PASS, 0, "complete"),
        ("cat <<'E' > try.py && python try.py\nprint(1)\nE", "1", 0, "complete"),
    ],
)
def test_verdicts(command, output, code, state):
    assert validation(edit_for(command), shell(command, output, code)) == state


@pytest.mark.parametrize("status", [CallStatus.RUNNING, CallStatus.INTERRUPTED, CallStatus.REFUSED])
def test_a_check_that_did_not_end_is_no_pass(status):
    assert validation(edit(), shell("pytest", PASS, None, status=status)) == "pending"


@pytest.mark.parametrize(
    "command",
    [
        "sed -i '' -e 's/a/b/' cart.go",
        "perl -pi -e 's/a/b/' cart.c",
        "grep -rl a . | xargs sed -i s/a/b/",
        r"find . -name '*.rs' -exec sed -i s/a/b/ {} \;",
        'for f in a.md b.py; do sed -i s/a/b/ "$f"; done',
        "cd src && cat > cart.py <<'E'\npytest\nE",
        "echo x | tee -a config.yaml",
        "cp /tmp/new.py src/cart.py",
        "mv a.ts b.ts",
        "touch src/shop/__init__.py",
        "rm -r src/old",
        "git apply fix.patch",
        "git checkout -- src/cart.py",
        "python - <<'E'\np = Path('src/cart.py')\np.write_text(p.read_text().replace('a', 'b'))\nE",
        "cat > /tmp/go.py <<'E'\nopen('src/cart.py', 'w').write(s.replace('a', 'b'))\nE\npython /tmp/go.py",
    ],
)
def test_shell_edits_end_a_pass(command):
    assert validation(edit(), shell("pytest", PASS), shell(command)) == "pending"


@pytest.mark.parametrize("tool", ["mcp__files__write_file", "functions.apply_patch"])
def test_an_edit_tool_is_known_under_a_prefix(tool):
    assert validation(edit(), shell("pytest", PASS), result(tool, paths=("src/cart.py",))) == "pending"


@pytest.mark.parametrize(
    "event",
    [
        edit("README.md"),
        edit("/tmp/probe.py"),
        edit(text="ERROR:\nNo replacement was performed"),
        result("Edit", paths=("a.py",), status=CallStatus.REFUSED),
        result("str_replace_editor.view", paths=("a.py",)),
        shell("grep missing cart.py", code=1),
        shell("touch -d yesterday .stamp logs/.gitkeep"),
        shell("sed -i s/a/b/ nope.py", "sed: can't read nope.py: No such file", 2),
        shell("sed -n 1,9p cart.py; git diff > fix.patch; cp cart.py cart.py.bak; rm -rf build"),
        shell("find . -name '*.md' | xargs sed -i s/a/b/"),
        shell("gofmt -w . && ruff format . && git checkout -b fix && git commit -am 'a > b.py'"),
        shell("git stash && pytest; git stash pop", FAIL),
    ],
)
def test_what_leaves_a_pass_standing(event):
    assert validation(edit(), shell("pytest", PASS), event) == "complete"


@pytest.mark.parametrize(
    ("failed", "passed", "state"),
    [
        ("pytest -q", "python -m pytest -v", "complete"),
        ("pytest tests/test_cart.py -k total", "pytest tests", "complete"),
        ("go test ./cart -run Total", "go test ./...", "complete"),
        ("pytest", "pytest tests/test_cart.py", "failed"),
        ("npm test -- cart.test.ts", "npm test", "complete"),
        ("cargo test total", "cargo test", "complete"),
        ("cargo test --features tax", "cargo test", "failed"),
        ("pytest", "pytest -k tax", "failed"),
        ("go test -race ./...", "go test ./...", "failed"),
        ("cd a && npm test", "cd b && npm test", "failed"),
        ("make test-e2e", "make test", "failed"),
        ("pytest", "ruff check", "failed"),
    ],
)
def test_a_failure_stands_until_a_pass_covers_it(failed, passed, state):
    assert validation(edit_for(failed), shell(failed, "", 1), shell(passed)) == state


def test_a_check_that_never_started_says_nothing_of_the_edit():
    missing = shell("pytest nope.py", "ERROR: file or directory not found: nope.py", 4)
    assert validation(edit(), missing) == "pending"
    assert validation(edit(), missing, shell("pytest tests/a.py", PASS)) == "complete"


def test_scratch_scripts():
    script, run = edit("reproduce.py"), shell("python reproduce.py")
    assert validation(script, shell("python reproduce.py", code=1)) == "none"
    assert validation(script, edit(), run, shell("rm reproduce.py")) == "complete"
    assert validation(edit(), shell("pytest", FAIL, 1), script, run) == "failed"
    assert validation(edit(), shell("pytest"), script) == "pending"
    assert validation(edit("fix_imports.py"), shell("python fix_imports.py")) == "pending"


@pytest.mark.parametrize(("log", "state"), [(PASS, "complete"), (FAIL, "failed"), ("a.py ..", "pending")])
def test_a_log_read_later_settles_its_check(log, state):
    assert validation(edit(), shell("pytest > /tmp/t.log 2>&1 &"), shell("tail /tmp/t.log", log)) == state


def test_a_pass_delivered_late_says_nothing_of_a_newer_edit():
    edited = replace(edit(), at=datetime(2026, 1, 1, 11, tzinfo=UTC))
    assert validation(edited, shell("pytest", PASS, at=datetime(2026, 1, 1, 10, tzinfo=UTC))) == "pending"
    assert "completion_claimed" not in held(
        edited, replace(assistant("Done."), at=edited.at.replace(hour=10))
    )


@pytest.mark.parametrize(
    "command",
    ["(" * 500 + " ls && " * 2000, "for a in x$a$a; do :; done; " * 60, "cd a; " * 2000],
    ids=["nested", "doubling", "descending"],
)
def test_a_script_that_swells_still_folds(command):
    assert validation(edit(), shell(command)) == "pending"


def test_a_script_too_dense_to_read_counts_as_an_edit():
    checked, table = (edit(), shell("pytest", PASS)), "| a | b |\n" * 1000
    assert validation(*checked, shell("ls | " * 50_000)) == "pending"
    assert validation(*checked, shell(f"cat > notes.md <<'E'\n{table}E")) == "complete"
