import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from beliefgraph.base.errors import BadInput, Unavailable
from beliefgraph.features.text.endpoint_extractor import EndpointExtractor, configured_extractor

TEXT = "I live in\nLeeds. It is false that the disk is full."


def completion(content):
    return 200, json.dumps({"choices": [{"message": {"content": content}}]})


def claims(*pairs):
    return completion(json.dumps({"claims": [{"text": t, "type": "claim", "span": s} for t, s in pairs]}))


GOOD = claims(("I live in Leeds.", "I live in Leeds."))


@contextmanager
def endpoint(answer, **settings):
    """An extractor, and its requests to a loopback server that replies with `answer(request)`."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request | {"path": self.path, "key": self.headers["Authorization"]})
            if reply := answer(request):
                with suppress(OSError):
                    self.send_response(reply[0])
                    self.end_headers()
                    self.wfile.write(reply[1].encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            url = f"http://127.0.0.1:{server.server_port}/v1"
            yield EndpointExtractor(url, "small", "sesame", first_pause=0, **settings), requests
        finally:
            server.shutdown()


def test_only_a_whole_sentence_counts_as_quoted_and_an_invented_span_is_dropped():
    reply = claims(
        ("I live in Leeds.", "I live in Leeds."),
        ("The disk is full.", "the disk is full."),
        ("The disk has room.", "It is false that the disk is full."),
        ("The moon is cheese.", "The moon is cheese."),
    )
    with endpoint(lambda _: reply) as (extractor, requests):
        found = extractor.extract(TEXT, subject="ann")
    assert [(c.text, TEXT[c.start : c.end], c.quoted) for c in found] == [
        ("ann lives in Leeds.", "I live in\nLeeds.", True),
        ("The disk has room.", "It is false that the disk is full.", False),
        ("The disk is full.", "the disk is full.", False),
    ]
    (request,) = requests
    assert (request["path"], request["key"]) == ("/v1/chat/completions", "Bearer sesame")
    assert request["response_format"]["type"] == "json_schema"


@pytest.mark.parametrize(
    "fault",
    [
        (500, ""),
        (429, ""),
        (200, "<html>"),
        (200, "[]"),
        completion(None),
        completion('{"claims": [{}'),
        None,
    ],
)
def test_a_fault_is_retried_and_then_reported(fault):
    replies = [fault, GOOD, fault, fault]
    with endpoint(lambda _: replies.pop(0), retries=1) as (extractor, _):
        assert len(extractor.extract(TEXT)) == 1
        with pytest.raises(Unavailable, match="attempts: 2"):
            extractor.extract(TEXT)


def test_a_refusal_is_not_retried_and_shows_no_key():
    with (
        endpoint(lambda _: (401, "bad key sesame")) as (extractor, requests),
        pytest.raises(Unavailable) as error,
    ):
        extractor.extract(TEXT)
    assert len(requests) == 1
    assert "401" in str(error.value)
    assert "sesame" not in str(error.value) + repr(extractor)


def test_a_slow_endpoint_times_out():
    slow = endpoint(lambda _: time.sleep(1), timeout=0.05, retries=0)
    with slow as (extractor, _), pytest.raises(Unavailable, match="did not answer"):
        extractor.extract(TEXT)


def test_a_long_artifact_goes_in_chunks_without_its_echoes():
    lines = [f"Shard {n} is full." for n in range(20)]
    artifact, seen = "\n".join([*lines, "claim :: The port is 80."]), []

    def quote(request):
        return claims(*((line, line) for line in request["messages"][1]["content"].splitlines()))

    with endpoint(quote, chunk_size=100) as (extractor, requests):
        found = extractor.extract(artifact, progress=lambda done, _: seen.append(done))
    assert [artifact[c.start : c.end] for c in found] == lines
    assert len(requests) > 3
    assert seen[-1] == len(artifact)


def test_a_real_model_is_held_to_the_artifact():
    from transformers import AutoModelForCausalLM, AutoTokenizer

    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForCausalLM.from_pretrained(name).float()
    artifact = "The mailer listens on port 25."

    def generate(request):
        # The server keeps to the schema by writing the JSON itself. The model fills in the strings.
        prompt = tokenizer.apply_chat_template(
            request["messages"], add_generation_prompt=True, tokenize=False
        )
        inputs = tokenizer(prompt + '{"claims": [{"text": "The', return_tensors="pt")
        output = model.generate(**inputs, max_new_tokens=10, do_sample=False)[
            0, inputs["input_ids"].shape[1] :
        ]
        said = "The" + tokenizer.decode(output).split('"')[0]
        return claims((said, said))

    with endpoint(generate) as (extractor, _):
        (found,) = extractor.extract(artifact)
    assert "mailer" in artifact[found.start : found.end]


def test_settings():
    url = {"BELIEFGRAPH_EXTRACTOR_URL": "http://127.0.0.1:1/v1"}
    both = url | {"BELIEFGRAPH_EXTRACTOR_MODEL": "small"}
    assert configured_extractor({}).name == "local"
    assert configured_extractor(both | {"BELIEFGRAPH_EXTRACTOR_TIMEOUT": "5"}).timeout == 5
    for bad in (
        url,
        both | {"BELIEFGRAPH_EXTRACTOR_URL": "ftp://x"},
        both | {"BELIEFGRAPH_EXTRACTOR_RETRIES": "x"},
    ):
        with pytest.raises(BadInput, match="BELIEFGRAPH_EXTRACTOR_"):
            configured_extractor(bad)
