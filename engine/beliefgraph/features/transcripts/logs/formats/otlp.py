"""The values of OpenTelemetry's JSON, and its log records."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from beliefgraph.features.transcripts.logs.formats.values import (
    Record,
    first,
    string,
    table,
    tables,
    time_of,
    unpacked,
)


class LogRecord(NamedTuple):
    name: str
    trace: str
    at: datetime | None
    body: Record
    attributes: Record


def attributes_of(given: Any) -> Record:
    return table(given) or {string(pair.get("key")): _value(pair.get("value")) for pair in tables(given)}


def _value(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if "arrayValue" in value:
        return [_value(item) for item in tables(table(value["arrayValue"]).get("values"))]
    if "kvlistValue" in value:
        return attributes_of(table(value["kvlistValue"]).get("values"))
    return next(iter(value.values()), None)


def log_records(record: Record) -> Iterator[LogRecord]:
    """Those of an OTLP export, or the one that an SDK's console or file exporter wrote."""
    for batch in tables(first(record, "resourceLogs", "resource_logs")):
        for scope in tables(first(batch, "scopeLogs", "scope_logs")):
            for entry in tables(first(scope, "logRecords", "log_records")):
                yield _log_record(entry, _value(entry.get("body")))
    if "attributes" in record and record.keys() & {"body", "_body"}:
        yield _log_record(record, first(record, "body", "_body"))


def _log_record(entry: Record, body: Any) -> LogRecord:
    attributes = attributes_of(entry.get("attributes"))
    name = string(first(attributes | entry, "eventName", "event_name", "event.name"))
    names = ("timeUnixNano", "timestamp", "event.timestamp", "observedTimeUnixNano", "observed_timestamp")
    at = next(filter(None, (time_of((attributes | entry).get(each)) for each in names)), None)
    return LogRecord(name, string(first(entry, "traceId", "trace_id")), at, table(unpacked(body)), attributes)
