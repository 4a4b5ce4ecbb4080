import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from beliefgraph import BadInput, NotFound
from beliefgraph.base import tracing

SECRET = "The zanzibar order was paid."


@pytest.fixture
def exported(monkeypatch):
    """A program's provider can be set only once, and would trace every later test."""
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(tracing, "_TRACER", provider.get_tracer("beliefgraph"))
    return exporter


def act(beliefs):
    paid = beliefs.add(SECRET, source="payments", quality="TOOL_RESULT")
    with beliefs.action(SECRET, reversibility="REVERSIBLE", relies_on=paid.id, arguments=[SECRET]) as run:
        return run


def test_a_trace_leads_to_its_decisions_and_actions_and_back(api, beliefs):
    assert beliefs.get_action(act(beliefs).id).trace_id is None
    with TracerProvider().get_tracer("shop").start_as_current_span("ticket") as span:
        run = act(beliefs.with_thread("ticket"))
    number = span.get_span_context().trace_id
    found = beliefs.traced(number)
    assert [(each.id, each.trace_id) for each in (*found.decisions, *found.actions)] == [
        (run.decision_id, f"{number:032x}"),
        (run.id, f"{number:032x}"),
    ]
    assert beliefs.traced(f"{number:032X}") == found
    assert beliefs.traced(number + 1).actions == []
    with pytest.raises(BadInput):
        beliefs.traced("ticket")
    assert api.problems() == []


def test_spans_nest_name_their_records_and_hold_no_content(beliefs, exported):
    with tracing.span("ticket", trace.SpanKind.INTERNAL) as root:
        run = act(beliefs)
        with pytest.raises(NotFound):
            beliefs.why("zanzibar")
    spans = [
        s for s in exported.get_finished_spans() if s.context.trace_id == root.get_span_context().trace_id
    ]
    clients = {span.name: span for span in spans if span.kind is trace.SpanKind.CLIENT}
    servers = {span.parent.span_id: span for span in spans if span.kind is trace.SpanKind.SERVER}
    assert servers.keys() == {span.context.span_id for span in clients.values()}
    start, why = clients["beliefgraph start"], clients["beliefgraph why"]
    assert start.attributes["beliefgraph.action.id"] == run.id
    assert servers[start.context.span_id].attributes["beliefgraph.verdict"] == "ALLOW"
    assert (
        why.attributes["error.type"] == servers[why.context.span_id].attributes["error.type"] == "NOT_FOUND"
    )
    assert not [span for span in spans if "zanzibar" in span.to_json()]


def test_a_faulty_trace_header_is_ignored(api):
    headers = {"Authorization": f"Bearer {api.key}", "traceparent": "00-zz-1"}
    assert "data" in api.server.http.post("/graphql", json={"query": "{ me { id } }"}, headers=headers).json()
