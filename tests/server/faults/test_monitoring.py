import json
import logging
import threading
from contextlib import closing
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from prometheus_client.parser import text_string_to_metric_families

from beliefgraph.api import monitoring
from beliefgraph.server import logs
from benchmarks.faults.proxy import Cut, Proxy
from tests.support.api import Api, Refused, fact, serving

SERVED = ("beliefgraph_request_seconds_count", "/graphql", "200")


def scrape(api):
    return api.server.http.get("/metrics", headers={"Authorization": f"Bearer {api.key}"})


def samples(api):
    families = text_string_to_metric_families(scrape(api).raise_for_status().text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_metrics_count_requests_and_errors_and_hold_no_callers_words(api):
    api.claim(fact("a", "A walrus is here."))
    before = samples(api)
    with pytest.raises(Refused, match="NOT_FOUND"):
        api.call("retract", id="walrus")
    api.server.http.request("WALRUS", "/walrus")
    api.server.http.get("/static/walrus")
    after = samples(api)
    grown = {key: after[key] - before.get(key, 0) for key in after}
    assert (grown[SERVED], grown["beliefgraph_errors_total", "NOT_FOUND"]) == (1, 1)
    assert after[("beliefgraph_neo4j_up",)] == 1
    assert "walrus" not in scrape(api).text.lower()
    assert api.namespace not in scrape(api).text


def test_metrics_need_a_key_that_is_not_revoked(api):
    assert api.server.http.get("/metrics").status_code == 401
    scraper = api.as_role("READER", namespaces=["none"])
    assert scrape(scraper).headers["content-type"].startswith("text/plain; version=0.0.4")
    api.call("revokeKey", id=scraper.key_id)
    assert scrape(scraper).status_code == 401


def test_without_neo4j_health_says_so_metrics_go_on_and_service_returns(api, neo4j):
    scraper, ports = api.as_role("READER"), [urlsplit(neo4j.uri).port]
    with (
        closing(Proxy(lambda: ports[-1], lambda _: Cut.BEFORE if len(ports) > 1 else None)) as proxy,
        serving(replace(neo4j, uri=f"bolt://127.0.0.1:{proxy.port}")) as server,
    ):
        there = Api(server, api.scope, scraper.key)
        assert there.lines() == []
        ports.append(0)
        with pytest.raises(Refused, match="UNAVAILABLE: Neo4j is not answering"):
            there.lines()
        health = server.http.get("/healthz")
        assert (health.status_code, health.json()["status"]) == (503, "unavailable")
        assert samples(there)[("beliefgraph_neo4j_up",)] == 0
        assert scrape(Api(server, api.scope, "never-seen")).status_code == 503
        ports.pop()
        assert there.lines() == []
        assert server.http.get("/healthz").json() == {"status": "ok"}


def test_health_does_not_wait_for_a_check_that_hangs(server, monkeypatch):
    answer = threading.Event()
    monkeypatch.setattr(monitoring, "_PATIENCE_SECONDS", 0.05)
    monkeypatch.setattr(server.engine, "check", answer.wait)
    try:
        assert "no answer" in server.http.get("/healthz").json()["reason"]
    finally:
        answer.set()


@pytest.mark.parametrize("logger", ["asyncio", "uvicorn.error"])
def test_a_logged_exception_gives_its_place_and_not_its_words(monkeypatch, logger):
    monkeypatch.delenv("BELIEFGRAPH_DEBUG", raising=False)
    with pytest.raises(KeyError) as raised:
        raise KeyError("A walrus is here.")
    message = "It failed" + (f"\nfuture: <Task exception={raised.value!r}>" if logger == "asyncio" else "")
    record = logging.makeLogRecord(
        {"name": logger, "msg": message, "exc_info": (KeyError, raised.value, None)}
    )
    line = logs.JsonLines().format(record)
    assert "walrus" not in line
    assert (json.loads(line)["exception"], len(json.loads(line)["stack"])) == ("KeyError", 1)
