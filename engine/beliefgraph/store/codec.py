"""Records and revisions as Neo4j properties, and back. A field `half_life` is the property `halfLife`."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import fields
from datetime import UTC, datetime
from functools import lru_cache
from operator import attrgetter
from types import UnionType
from typing import Any, NamedTuple, get_args, get_origin

from pydantic.alias_generators import to_camel

from beliefgraph.base.errors import Unavailable
from beliefgraph.base.identity import fingerprint
from beliefgraph.base.numbers import number_in
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Retrieval, Truth, Word
from beliefgraph.kernel import chain
from beliefgraph.kernel.draft import Head
from beliefgraph.truth.records import RECORD_TYPES, Claim, Record, Revision, at_commit, defaults

Properties = dict[str, Any]
Reader = Callable[[Any], Any]


@lru_cache(maxsize=4096)
def layer_key(namespace: str, layer: Layer) -> str:
    """Letters and digits, ending in a digit, so that the full-text index neither splits nor stems it."""
    return f"l{fingerprint(namespace, *layer.hashed)}0"


def moment(value: Any) -> datetime:
    native = datetime.fromisoformat(value) if isinstance(value, str) else value.to_native()
    return native.astimezone(UTC)


def _reader(annotation: Any) -> Reader | None:
    if isinstance(annotation, UnionType):
        annotation = get_args(annotation)[0]
    if annotation is datetime:
        return moment
    if get_origin(annotation) is tuple:
        return tuple
    if isinstance(annotation, type) and issubclass(annotation, Word):
        return {word.value: word for word in annotation}.__getitem__
    return None


class _Layout(NamedTuple):
    labels: list[str]
    # Field: (property, the value that is not stored).
    writing: dict[str, tuple[str, Any]]
    # Property: (field, how to read it).
    reading: dict[str, tuple[str, Reader | None]]
    state: dict[str, tuple[str, Reader | None]]


def _lay_out(kind: type[Record]) -> _Layout:
    writing = {
        f.name: (to_camel(f.name), f.default if f.metadata.get("sparse") or f.default == () else None)
        for f in fields(kind)
    }
    reading = {to_camel(f.name): (f.name, _reader(f.type)) for f in fields(kind)}
    state = {name: entry for name, entry in reading.items() if entry[0] in defaults(kind, "state")}
    # The store gives a whole batch its time at once.
    del writing["recorded_at"]
    return _Layout([base.__name__ for base in kind.__mro__[:-1]], writing, reading, state)


class _Layouts(dict[type[Record], _Layout]):
    """Made at first use, since features define their kinds after this module is loaded."""

    def __missing__(self, kind: type[Record]) -> _Layout:
        return self.setdefault(kind, _lay_out(kind))


_LAYOUTS = _Layouts()


def labels(record: Record) -> list[str]:
    return _LAYOUTS[type(record)].labels


def type_names(kind: type[Record]) -> list[str]:
    """The values of `recordType` that records of a kind have."""
    return [name for name, other in RECORD_TYPES.items() if issubclass(other, kind)]


def _write(kind: type[Record], values: Mapping[str, Any]) -> Properties:
    properties = {}
    writing = _LAYOUTS[kind].writing
    for name, value in values.items():
        if value is not None and (entry := writing.get(name)) and value != entry[1]:
            # The driver's native encoder is several times slower on a subclass of str.
            properties[entry[0]] = str(value) if isinstance(value, Word) else value
    return properties


def _read(reading: Mapping[str, tuple[str, Reader | None]], properties: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for name, value in properties.items():
        if entry := reading.get(name):
            values[entry[0]] = entry[1](value) if entry[1] else value
    return values


_CLAIM_FLAGS = {name: to_camel(name) for name, value in defaults(Claim, "state").items() if value is False}


def _bygone(claim: Claim) -> str | None:
    """Marks a replaced value that no slice shows. It is a word, for the full-text index."""
    return "yes" if claim.truth is Truth.SUPERSEDED and claim.tier is None else None


def conveniences(claim: Claim) -> Properties:
    """What follows from its fields: for searches, and for `WHERE NOT c.disputed` and `c.number > 1000`."""
    properties: Properties = {stored: getattr(claim, name) for name, stored in _CLAIM_FLAGS.items()}
    if (number := number_in(claim.value)) is not None:
        properties["number"] = number
    if bygone := _bygone(claim):
        properties["bygone"] = bygone
    return properties


def encode(namespace: str, record: Record) -> Properties:
    properties = _write(type(record), record.__dict__)
    if isinstance(record, Claim):
        properties |= conveniences(record)
    properties["recordType"] = type(record).__name__
    # Evidence and warrants are reached through their claims, so they need no entries in the layer indexes.
    if not hasattr(record, "claim"):
        properties["layer"] = layer_key(namespace, record.layer)
    return properties


def encode_change(before: Record, after: Record) -> Properties:
    """The properties that differ. None removes one."""
    kind = type(after)
    differing = after.__dict__.items() - before.__dict__.items()
    changed = {name: value for name, value in differing if value != getattr(before, name)}
    properties = dict.fromkeys(_LAYOUTS[kind].writing[name][0] for name in changed) | _write(kind, changed)
    if isinstance(after, Claim) and isinstance(before, Claim):
        if _bygone(after) != _bygone(before):
            properties["bygone"] = _bygone(after)
        properties |= {_CLAIM_FLAGS[name]: value for name, value in changed.items() if name in _CLAIM_FLAGS}
        if "value" in changed:
            properties["number"] = number_in(after.value)
    return properties


def decode(properties: Mapping[str, Any]) -> Record:
    kind = RECORD_TYPES[properties["recordType"]]
    record = object.__new__(kind)
    # A field that is not stored falls through to the class's default.
    record.__dict__ = _read(_LAYOUTS[kind].reading, properties)
    return record


def decode_at(properties: Mapping[str, Any], revision: Mapping[str, Any] | None, seq: int) -> Record:
    """The record at a past commit. Erasure and today's access reach back; the rest is as it was."""
    record = decode(properties)
    past = at_commit(record, _read(_LAYOUTS[type(record)].state, revision or {}), seq)
    past.erased, past.revised_seq = record.erased, revision["seq"] if revision else 0
    if isinstance(past, Claim):
        if past.access is not Retrieval.NORMAL:
            past.tier = None
        # It lists today's sightings.
        if past.bearing and max(record.revised_seq, properties.get("amendedSeq", 0)) > seq:
            past.bearing = ()
    return past


_ALIKE = attrgetter("target_type", "event", "before", "after", "root", "reworded", "note", "salt", "digest")


def likeness(revision: Revision) -> Hashable:
    """Equal for those revisions of one commit and layer that `encode_revision` makes the same of."""
    return _ALIKE(revision), *(revision.state | {"recency": None}).values()


def encode_revision(namespace: str, revision: Revision, layer: Layer) -> Properties:
    """All but its id, position, target, cause and recency, which few revisions have in common."""
    own = {
        "seq": revision.seq,
        "actor": revision.actor,
        "targetType": revision.target_type.__name__,
        "event": revision.event,
        "before": revision.before and str(revision.before),
        "after": revision.after and str(revision.after),
        "root": revision.root,
        "reworded": revision.reworded,
        "note": revision.note,
        "salt": revision.salt,
        "digest": revision.digest,
        "layer": layer_key(namespace, layer) if revision.state.get("tier") else None,
    }
    state = _write(revision.target_type, revision.state | {"recency": None})
    return state | {k: v for k, v in own.items() if v is not None}


def decode_revision(properties: Mapping[str, Any]) -> Revision:
    kind = RECORD_TYPES[properties["targetType"]]
    before, after = properties.get("before"), properties.get("after")
    return Revision(
        seq=properties["seq"],
        position=properties["position"],
        recorded_at=moment(properties["recordedAt"]),
        actor=properties["actor"],
        target=properties["target"],
        target_type=kind,
        event=properties["event"],
        state=defaults(kind, "state") | _read(_LAYOUTS[kind].state, properties),
        before=Truth(before) if before else None,
        after=Truth(after) if after else None,
        **{name: properties.get(name) for name in ("cause", "root", "reworded", "note", "salt", "digest")},
    )


def encode_head(head: Head, *, is_new: bool) -> Properties:
    """What a write sets on the namespace. Without a new commit, only the due time can have changed."""
    commit = {
        "seq": head.seq,
        "hash": head.hash,
        "recordedAt": head.recorded_at,
        "writtenSeq": head.written_seq,
    }
    return {"dueAt": head.due_at, "judged": True} | (commit if is_new else {})


def decode_head(namespace: str, properties: Mapping[str, Any] | None) -> Head:
    stored = {name: value for name, value in (properties or {}).items() if value is not None}
    if "restoringAt" in stored:
        raise Unavailable(
            f"The namespace {namespace!r} is being restored. If that was interrupted, run the restore again."
        )
    seq = stored.get("seq", 0)
    return Head(
        seq=seq,
        hash=stored.get("hash") or chain.genesis(namespace),
        recorded_at=moment(stored["recordedAt"]) if "recordedAt" in stored else None,
        written_seq=stored.get("writtenSeq", 0),
        due_at=moment(stored["dueAt"]) if "dueAt" in stored else None,
        staging=stored.get("stagedSeq", 0) > seq,
        restore=stored.get("restore"),
        genesis=stored.get("genesis"),
        unjudged=bool(seq) and "judged" not in stored,
    )
