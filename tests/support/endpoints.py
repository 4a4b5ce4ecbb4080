"""A mock of an OpenAI-compatible endpoint, and the replies that providers document."""

import json
from contextlib import contextmanager, suppress

from beliefgraph.features.text.endpoint import Endpoint
from tests.support.loopback import http_server


def completion(content, finish="stop", **message):
    choice = {"finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    return 200, json.dumps({"choices": [choice]})


def failure(status, headers=None, **error):
    return status, json.dumps({"error": error}), headers or {}


def claims(*spans):
    """Each is a span, or a claim's fields."""
    given = [{"type": "claim"} | ({"span": span} if isinstance(span, str) else span) for span in spans]
    return completion(json.dumps({"claims": given}))


def answers(request, verdict):
    pairs = request["data"]["pairs"]
    given = [{"id": pair["id"], "answer": verdict(pair["first"], pair["second"])} for pair in pairs]
    return completion(json.dumps({"answers": given[::-1]}))


@contextmanager
def mocked(answer, path="/v1", **settings):
    """An endpoint, and its requests. `answer(request)` gives a status, a body and headers, or hangs up."""
    requests = []

    def respond(handler):
        request = json.loads(handler.body)
        data = json.loads(request["messages"][1]["content"])
        requests.append(request := request | {"path": handler.path, "headers": handler.headers, "data": data})
        handler.close_connection = True
        if reply := answer(request):
            status, body, *headers = reply
            with suppress(OSError):
                handler.send_response(status)
                for name, value in dict(*headers, Connection="close").items():
                    handler.send_header(name, value)
                handler.end_headers()
                handler.wfile.write(body.encode())

    with http_server(respond) as url:
        yield Endpoint(url + path, "small", "sesame", first_pause=0, **settings), requests
