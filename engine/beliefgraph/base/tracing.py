"""Spans, through OpenTelemetry's API alone. They go nowhere until the program sets up an SDK.

They carry names and ids, and never content, since erasure can't reach a trace.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from opentelemetry import trace
from opentelemetry.trace import Span, SpanKind, StatusCode
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

_TRACER = trace.get_tracer("beliefgraph")
# Not the program's own propagators: its baggage is no business of the server's.
_W3C = TraceContextTextMapPropagator()


@contextmanager
def span(name: str, kind: SpanKind, received: Mapping[str, str] | None = None) -> Iterator[Span]:
    """`received` are the headers of a request, whose trace it then joins."""
    parent = None if received is None else _W3C.extract(received)
    with _TRACER.start_as_current_span(
        name, parent, kind, record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield current
        except Exception as error:
            fail(current, getattr(error, "code", type(error).__name__))
            raise


def fail(current: Span, code: str) -> None:
    current.set_attribute("error.type", code)
    current.set_status(StatusCode.ERROR)


def note(**values: object) -> None:
    """Sets attributes of the current span: `action_id` as `beliefgraph.action.id`."""
    if (current := trace.get_current_span()).is_recording():
        for name, value in values.items():
            if value is not None:
                current.set_attribute(f"beliefgraph.{name.replace('_', '.')}", str(value))


def headers() -> dict[str, str]:
    carrier: dict[str, str] = {}
    _W3C.inject(carrier)
    return carrier


def trace_id() -> str | None:
    context = trace.get_current_span().get_span_context()
    return trace.format_trace_id(context.trace_id) if context.is_valid else None
