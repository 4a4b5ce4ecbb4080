import hashlib

import pytest

from beliefgraph.features.transcripts.logs import mask
from beliefgraph.features.transcripts.logs.output import OUTPUT_LIMIT
from tests.support.transcripts import edit, shell, steps, validation

SECRET = "Zq7" * 12


@pytest.mark.parametrize(
    "template",
    [
        "ghp_{}",
        "sk-ant-{}",
        "xoxb-{}",
        "eyJhbGciOiJI.eyJzdWIiOiIx.{}",
        "export AWS_SECRET_ACCESS_KEY={} && ls",
        'DB_PASSWORD="two {} words"',
        '{{"api_key": "{}"}}',
        "password: {}",
        "postgres://app:{}@db/shop",
        "curl -H 'Authorization: Bearer {}' x",
        "curl -u app:{} x",
        "mysql -uroot -p{} shop",
        "tool --token {} run",
        "//host/:_authToken={}",
        "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
        "-----BEGIN PRIVATE KEY-----\n{}",
    ],
)
def test_secrets_are_masked_once(template):
    masked = mask(template.format(SECRET))
    assert "Zq7" not in masked
    assert "[MASKED]" in masked
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "--- PASS: TestToken (0.1s)",
        "test_password: FAILED",
        "TOKEN=$TOKEN make",
        "token = fetch(url)",
        "max_tokens: 4096",
        "FAILED tests/test_token.py::test_secret - assert 1",
        "test auth::token::expires ... FAILED",
    ],
)
def test_other_text_is_left_alone(text):
    assert mask(text) == text


def test_no_secret_reaches_a_step():
    last = steps(
        edit(), shell(f"API_TOKEN={SECRET} pytest --password={SECRET}", f"Error: bad ghp_{SECRET}", 1)
    )[-1]
    assert last.state.validation == "validation_failed"
    assert SECRET not in repr(last)


def test_a_large_output_keeps_its_ends_its_failure_and_a_digest():
    noise = [f"ok  \tshop/package{number}\t0.1s" for number in range(3000)]
    output = "\n".join([*noise[:1500], "--- FAIL: TestTotal (0.0s)", *noise[1500:]])
    stored = steps(shell("go test ./... | cat", output))[0].event
    assert len(stored.text) <= OUTPUT_LIMIT
    assert stored.text.startswith(noise[0])
    assert stored.text.endswith(noise[-1])
    assert stored.digest == hashlib.sha256(output.encode()).hexdigest()
    again = steps(stored)[0].event
    assert (again.text, again.digest) == (stored.text, stored.digest)
    assert validation(edit(), stored) == "failed"


def test_terminal_escapes_are_removed_before_judging():
    last = steps(edit(), shell("pytest | tail", "\x1b[31m1 failed\x1b[0m, 2 passed in 0.1s\r\n\x00"))[-1]
    assert (last.event.text, last.state.validation) == ("1 failed, 2 passed in 0.1s\n", "validation_failed")
