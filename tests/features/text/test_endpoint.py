"""Requests to an endpoint, and the ways in which they fail."""

import json
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from beliefgraph.base.errors import BadInput, Unavailable
from beliefgraph.features.text import endpoint as module
from beliefgraph.features.text.endpoint import Refused, Shape, configured_endpoint
from tests.support.endpoints import completion, failure, mocked

JSON = '{"word": "yes"}'
GOOD = completion(JSON)


class Reply(Shape):
    word: str
    note: str | None = None


def ask(endpoint):
    return endpoint.ask("Reply with JSON.", {"text": "Hello"}, Reply).word


@pytest.fixture
def pauses(monkeypatch):
    """The endpoint's sleeps, which move its clock and take no time."""
    slept = []
    clock = SimpleNamespace(sleep=slept.append, monotonic=lambda: sum(slept), time=lambda: 1e9)
    monkeypatch.setattr(module, "time", clock)
    return slept


@pytest.mark.parametrize(
    ("base", "path"),
    [
        ("/v1", "/v1/chat/completions"),
        ("/v1/", "/v1/chat/completions"),
        ("/v1/chat/completions", "/v1/chat/completions"),
        ("/openai/deployments/d?api-version=1", "/openai/deployments/d/chat/completions?api-version=1"),
        ("/d/chat/completions?api-version=1&a=b/", "/d/chat/completions?api-version=1&a=b/"),
    ],
)
def test_the_address_keeps_its_query_and_azure_gets_its_header(base, path):
    with mocked(lambda _: GOOD, base) as (endpoint, requests):
        assert ask(endpoint) == "yes"
    (request,) = requests
    assert (request["path"], request["headers"]["Authorization"]) == (path, "Bearer sesame")
    assert request["headers"]["api-key"] == ("sesame" if "api-version" in base else None)


def test_the_schema_is_one_that_strict_mode_takes():
    with mocked(lambda _: GOOD) as (endpoint, requests):
        ask(endpoint)
    schema = requests[0]["response_format"]["json_schema"]["schema"]
    assert (schema["required"], schema["additionalProperties"]) == (["word", "note"], False)
    assert "default" not in json.dumps(schema)


@pytest.mark.parametrize(
    "content",
    [
        f'<think>Perhaps {{"word": "no"}}, or {{</think>\n{JSON}',
        f'Perhaps {{"word": "no"}}.\n</think>\n```json\n{JSON}\n```',
        f"Here is the {{JSON}}: {JSON} Anything else? :-}}",
        '{"word": "yes", "note": "<think>a</think>"}',
        [{"type": "thinking", "thinking": []}, {"type": "text", "text": JSON}],
    ],
)
def test_the_json_is_found_among_thinking_and_remarks(content):
    with mocked(lambda _: completion(content), retries=0) as (endpoint, _):
        assert ask(endpoint) == "yes"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((500, ""), "answered 500"),
        (failure(429, code="rate_limit_exceeded"), "rate limit"),
        (failure(200, code=502), "answered 502"),
        ((200, "<html>"), "not reply with a chat completion.*_URL"),
        ((200, "[]"), "not reply with a chat completion"),
        (completion(None), "structured output"),
        (completion('{"word": '), "structured output"),
        (completion(f"<think>{JSON}"), "structured output"),
        (None, "could not be reached"),
    ],
)
def test_a_passing_fault_is_retried_and_then_reported(fault, cause):
    replies = [fault, GOOD, fault, fault]
    with mocked(lambda _: replies.pop(0), retries=1) as (endpoint, _):
        assert ask(endpoint) == "yes"
        with pytest.raises(Unavailable, match=cause):
            ask(endpoint)
    assert not replies


@pytest.mark.parametrize(
    ("fault", "kind", "cause"),
    [
        (completion('{"word": "ye', "length"), Unavailable, "ran out of tokens"),
        (failure(400, code="context_length_exceeded"), Unavailable, "ran out of tokens"),
        (completion(None, refusal="No, sesame."), Refused, "model refused"),
        (completion(None, "content_filter"), Refused, "model refused"),
        (failure(400, code="content_filter"), Refused, "content filter"),
        (failure(403, code=403, metadata={"flagged_input": "Hello"}), Refused, "content filter"),
        ((200, '{"choices": []}'), Unavailable, "no choices"),
        (failure(429, code="insufficient_quota"), Unavailable, "out of credit"),
        (failure(401, message="Bad key: sesame"), Unavailable, "401. Check BELIEFGRAPH_EXTRACTOR_KEY"),
    ],
)
def test_a_lasting_fault_is_not_resent_and_is_named(fault, kind, cause):
    with mocked(lambda _: fault) as (endpoint, requests), pytest.raises(kind, match=cause) as error:
        ask(endpoint)
    assert len(requests) == 1
    assert "URL" not in str(error.value)
    assert "sesame" not in str(error.value) + repr(endpoint)


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "60"}, 60),
        ({"Retry-After": formatdate(1e9 + 90, usegmt=True)}, 90),
        ({"Retry-After": "2", "retry-after-ms": "1500"}, 1.5),
        ({"Retry-After": "soon"}, 0),
        ({"Retry-After": "nan"}, 0),
    ],
)
def test_retry_after_is_waited_in_full(pauses, headers, seconds):
    replies = [failure(429, headers), GOOD]
    with mocked(lambda _: replies.pop(0)) as (endpoint, _):
        assert ask(endpoint) == "yes"
    assert sum(pauses) == seconds


def test_a_long_retry_after_fails_at_once_and_nothing_is_sent_until_it_has_passed(pauses):
    replies = [failure(429, {"Retry-After": "3600"}), GOOD]
    with mocked(lambda _: replies.pop(0)) as (endpoint, requests):
        for _ in range(2):
            with pytest.raises(Unavailable, match="another 3600 s"):
                ask(endpoint)
        assert (len(requests), pauses) == (1, [])
        pauses.append(3600)
        assert ask(endpoint) == "yes"


def test_a_slow_endpoint_times_out():
    slow = mocked(lambda _: time.sleep(0.5), timeout=0.05, retries=0)
    with slow as (endpoint, _), pytest.raises(Unavailable, match="did not answer"):
        ask(endpoint)


def test_settings():
    url = {"BELIEFGRAPH_EXTRACTOR_URL": "http://127.0.0.1:1/v1"}
    both = url | {"BELIEFGRAPH_EXTRACTOR_MODEL": "small"}
    assert configured_endpoint({}) is None
    assert configured_endpoint(both | {"BELIEFGRAPH_EXTRACTOR_TIMEOUT": "5"}).timeout == 5
    for bad in (
        url,
        both | {"BELIEFGRAPH_EXTRACTOR_URL": "ftp://x"},
        both | {"BELIEFGRAPH_EXTRACTOR_RETRIES": "x"},
        both | {"BELIEFGRAPH_EXTRACTOR_KEY": "a\u2026"},
    ):
        with pytest.raises(BadInput, match="BELIEFGRAPH_EXTRACTOR_"):
            configured_endpoint(bad)
