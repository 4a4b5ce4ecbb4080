"""What the usual tools print, as much of it as a pipe lets through."""

import pytest

from tests.support.transcripts import edit, edit_for, shell, validation

PYTEST = "tests/test_cart.py ...   [100%]\n\n===== 3 passed in 0.10s ====="
VITEST = (
    " ✓ src/cart.test.ts > throws an error if the cart is empty 2ms\n\n"
    " Test Files  1 passed (1)\n      Tests  4 passed | 1 skipped (5)\n   Duration  312ms"
)
CARGO = "test result: ok. 12 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s"
CRASH = (
    'Traceback (most recent call last):\n  File "/app/serve.py", line 1, in <module>\n'
    '  File "/app/{}", line 9, in total\nKeyError: 3'
)

FAILURES = [
    ("rubocop | tail -1", "3 files inspected, 2 offenses detected, 1 offense corrected"),
    ("pytest -q | tail -1", "1 failed, 2 passed, 3 subtests passed in 0.12s"),
    ("pytest --cov | tail -2", "FAIL Required test coverage of 90% not reached.\n3 passed in 0.1s"),
    ("ruff check . | head -3", "F401 [*] `os` imported but unused\n --> src/a.py:1:8\n  |"),
    ("ruff check . | tail -1", "[*] 2 fixable with the `--fix` option."),
    ("pylint src | tail -2", "Your code has been rated at 9.41/10 (previous run: 9.41/10, +0.00)\n"),
    ("python test_all.py | tail", "Ran 2 tests in 0.1s\n\nOK\n" + CRASH.format("b.py")),
    ("make test | tail", "All unit tests passed\n✗ checkout: wrong total"),
    ("python serve.py 2>&1 | tail", CRASH.format("src/shop/cart.py")),
    ("node serve.js 2>&1 | head", "TypeError: x is not a function\n    at total (/app/src/shop/cart.js:9:3)"),
    ("python tests/totals.py | tail", "AssertionError: 3 != 4"),
    ("bash scripts/run_checks.sh | tail", "FAIL: totals"),
    ("pnpm test | tail -3", " Tests  4 passed (4)\n\u2009ELIFECYCLE\u2009 Test failed. See above."),
    (
        "pnpm -r build | tail -2",
        "\u2009ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL\u2009 web@1 build: `tsc`\nExit status 2",
    ),
    ("npx jest --verbose | head -3", "  cart\n    ✓ adds (2 ms)\n    ✕ totals (3 ms)"),
    (
        "npx jest --coverage | tail",
        'Jest: "global" coverage threshold for lines (90%) not met: 71%\nTests:       4 passed, 4 total',
    ),
    ("npx vitest run | head -3", " RUN  v3.2.4 /app\n\n ❯ src/a.test.ts (3 tests | 1 failed) 9ms"),  # noqa: RUF001
    (
        "npx vitest run --coverage | tail",
        VITEST + "\nERROR: Coverage for lines (71%) does not meet global threshold (90%)",
    ),
    ("npx playwright test | tail -2", "    [chromium] › e2e/a.spec.ts:3:1 › pays ──\n  3 passed (3s)"),  # noqa: RUF001
    ("bun test 2>&1 | tail -4", " 4 pass\n 0 fail\n 1 error\nRan 4 tests across 2 files. [9.00ms]"),
    ("ng test --watch=false | tail -1", "TOTAL: 1 FAILED, 4 SUCCESS"),
    ("npx next lint | tail -3", "./app/page.tsx\n7:9  Error: 'x' is never used.  no-unused-vars"),
    (
        "npm run build 2>&1 | tail -2",
        "  9 |   return x\nNext.js build worker exited with code: 1 and signal: null",
    ),
    ("turbo build | tail -3", " Tasks:    2 successful, 3 total\n  Time:    4s\nFailed:    web#build"),
    ("npx nx run-many -t lint | tail", " NX   Running target lint for 3 projects failed\n\n- web:lint"),
    ("go vet ./... 2>&1 | tail", "# shop/cart\nvet: cart/cart_test.go:9:2: undefined: total"),
    ("go build ./... 2>&1 | tail", "go: updates to go.mod needed; to update it:\n\tgo mod tidy"),
    ("go build ./... 2>&1 | tail", "package shop/a\n\timports shop/b from a.go: import cycle not allowed"),
    ("golangci-lint run | tail -2", "* errcheck: 2\n* unused: 1"),
    ("golangci-lint run 2>&1 | tail", 'level=error msg="Running error: context loading timed out"'),
    ("go test ./... 2>&1 | tail", "ok  \tshop/a\t0.1s\npanic: test timed out after 10m0s"),
    (
        "cargo test --no-run 2>&1 | tail -1",
        "error: could not compile `shop` (lib test) due to 1 previous error",
    ),
    ("cargo -q test 2>&1 | tail -1", "error: test failed, to rerun pass `--lib`"),
    ("mvn -B -V test | grep ERROR | head -1", "[ERROR] CartTest.total -- Time elapsed: 0 s <<< FAILURE!"),
    ("sbt compile | tail -2", "[error] (Compile / compileIncremental) Compilation failed"),
    ("ctest -V | tail", "50% tests passed, 1 tests failed out of 2"),
    ("mix test | tail -3", "1 doctest, 5 tests, 1 failure\n\nRandomized with seed 3"),
    ("cargo clippy 2>&1 | tail; cargo test 2>&1 | tail", f"error: unneeded `return` statement\n{CARGO}"),
    ("npx tsc --noEmit 2>&1 | grep -c 'error TS'", "7"),
    (
        "npx eslint . 2>&1 | tail",
        "Oops! Something went wrong! :(\n\nESLint couldn't find an eslint.config.js file.",
    ),
    ("npx prettier -l . | tail", "src/a.ts"),
    ("npm run build 2>&1 | tail -3", "    at Object.<anonymous> (/app/x.js:3:1)\n\nNode.js v22.1.0"),
    ("ruff check --statistics | tail", "3\tF401\t[*] unused-import"),
    ("cargo build 2>&1 | tail -2", "Caused by:\n  no matching package named `x` found"),
    ("go test -race ./... 2>&1 | head -2", "==================\nWARNING: DATA RACE"),
    ("dotnet build | tail -4", "    0 Warning(s)\n    2 Error(s)\n\nTime Elapsed 00:00:01.2"),
    ("flutter analyze | tail", "3 issues found. (ran in 1.2s)"),
]

PASSES = [
    ("make lint | tail -1", "3 files inspected, 2 offenses detected, 2 offenses corrected"),
    ("npx tsc --noEmit 2>&1 | grep 'error TS' | wc -l", "       0"),
    ("npm run typecheck 2>&1 | tail -2", "> tsc --noEmit\n"),
    ("npm run build 2>&1 | tail -2", "├ ○ /_not-found   873 B\n○  (Static)  prerendered as static content"),
    ("pytest -v | grep -E 'PASSED|FAILED'", "a.py::test_a PASSED [ 50%]\na.py::test_error PASSED [100%]"),
    ("bin/test sympy/core | tail", "=== tests finished: 9 passed, in 0.5 seconds ==="),
    ("kubectl exec web -- pytest", PYTEST),
    (
        "cargo check 2>&1 | head -3",
        "warning: unused\n\n    Finished `dev` profile [unoptimized] target(s) in 1s",
    ),
    ("pytest | tail -3", "Results (0.12s):\n       3 passed"),
    ("pytest 2>&1 | tee out.log | cut -c1-200 | tail", PYTEST),
    ("pylint src | tail -2", "Your code has been rated at 10.00/10"),
    ("make test | tail -2", "checking totals\n✓ All 12 tests passed!"),
    ("npx tsc --noEmit 2>&1 | tail && npx vitest run 2>&1 | tail", VITEST),
    ("npx tsc --noEmit 2>&1 | head -5 && npx vitest run 2>&1 | tail", VITEST),
    ("npx tsc --noEmit | grep cart.ts; npm test 2>&1 | tail", VITEST),
    ("npx tsc --noEmit | sed 's/^/tsc: /'", ""),
    ("npx tsc --noEmit 2>&1 | Select-Object -Last 20", ""),
    (
        "npx biome check . | tail",
        "  ! This import cannot be sorted.\nChecked 9 files in 5ms.\nFound 1 warning.",
    ),
    ("npm run build 2>&1 | tail", "Error: no network, so fonts are not inlined\n✓ built in 1.2s"),
    ("turbo test | tail -3", " Tasks:    3 successful, 3 total\nCached:    0 cached, 3 total\n  Time:    4s"),
    ("npx nx test web | tail -3", " NX   Successfully ran target test for project web (3s)"),
    ("ng test --watch=false | tail -1", "TOTAL: 5 SUCCESS"),
    ("go test ./... 2>&1 | tail", "lookup: item: not found\nerror: retrying\nok  \tshop/cart\t0.1s"),
    ("go test ./... 2>&1 | grep -E '^(FAIL|panic)' | head", ""),
    ("cargo test 2>&1 | grep -E 'passed|failed'", CARGO),
    ("cargo test -- --nocapture 2>&1 | tail", f"thread 'refuses' panicked at src/a.rs:3:1:\nempty\n{CARGO}"),
    ("cargo test --no-run 2>&1 | tail", "    Finished `test` profile [unoptimized] target(s) in 1.2s"),
    ("cargo --locked clippy", ""),
    (
        "mvn test | tail -30",
        "java.io.IOException: expected\n[INFO] Tests run: 3, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS",
    ),
    ("./gradlew build 2>&1 | tail", "java.lang.IllegalStateException: logged\n\nBUILD SUCCESSFUL in 2s"),
    ("sbt test | tail -2", "[info] All tests passed.\n[success] Total time: 3 s"),
    ("mix test | tail -3", "1 doctest, 5 tests, 0 failures\n\nRandomized with seed 3"),
]

NO_RESULTS = [
    ("npx tsc 2>&1 | tail", "    This is not the tsc command you are looking for"),
    ("npx tsc --noEmit | tail -1", "  Type 'string' is not assignable to type 'number'."),
    ("./gradlew build 2>&1 | tail -1", "5 actionable tasks: 2 executed"),
    ("go build ./... 2>&1 | grep -c error", "0"),
    ("npx tsc | grep -c cart.ts; pytest | tail", f"7\n{PYTEST}"),
    ("cargo fmt --check | tail -3", "-    let a=1;\n+    let a = 1;\n }"),
    ("go test ./... 2>&1 | grep -- '--- FAIL'", ""),
    ("pytest | grep FAILED", ""),
    ("go test ./a | tail -1; go test ./b >/dev/null; true", "ok  \tshop/a\t0.1s"),
    ("cargo test 2>&1 | tail", f"{CARGO}\nthread 'b' panicked at src/b.rs:3:1:"),
    ("pytest | head -1; ruff check .", "collected 9 items\nAll checks passed!"),
    ("npm run lint | grep -i warn; pytest | tail", f"warning: cannot resolve ./cart\n{PYTEST}"),
    ("python serve.py 2>&1 | tail", CRASH.format("other.py")),
    ("mypy -V", "mypy 1.18.2"),
]


@pytest.mark.parametrize(
    ("command", "output", "state"),
    [
        (*case, state)
        for state, cases in {"failed": FAILURES, "complete": PASSES, "pending": NO_RESULTS}.items()
        for case in cases
    ],
)
def test_the_verdict_with_exit_code_zero(command, output, state):
    assert validation(edit_for(command), shell(command, output)) == state


def test_a_run_that_showed_nothing_yields_to_a_pass_but_one_that_was_stopped_does_not():
    glance, passed = shell("pytest -v | head -2", "collected 9 items\n"), shell("tox", PYTEST)
    assert validation(edit(), glance, passed) == validation(edit(), passed, glance) == "complete"
    assert validation(edit(), shell("timeout 5 pytest", "", 124), passed) == "pending"


def test_a_log_can_still_fail_a_run_that_yielded():
    events = edit(), shell("mypy . > types.log; true"), shell("pytest", PYTEST)
    assert validation(*events, shell("cat types.log", "a.py:3: error: Bad  [misc]")) == "failed"


def test_a_commit_whose_hooks_fail_is_a_failed_check_until_they_pass():
    events = edit(), shell("pytest", PYTEST), shell("git commit -am a", "ruff.....Failed", 1)
    assert validation(*events) == validation(*events, shell("git commit --no-verify -am a")) == "failed"
    assert validation(*events, shell("git commit -am b", "ruff.....Passed")) == "complete"
    assert validation(edit(), shell("git commit -am b")) == "pending"


@pytest.mark.parametrize(
    "event", [edit("requirements-dev.txt"), edit("testdata/sum.txt"), shell("Set-Content a.cs -Value 'x'")]
)
def test_less_usual_edits_end_a_pass(event):
    assert validation(edit(), shell("pytest", PYTEST), event) == "pending"
