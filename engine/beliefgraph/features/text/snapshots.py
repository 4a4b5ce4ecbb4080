"""Records as claims. A field is a value in a slot, so a later snapshot replaces it with no judgement.

A large result's records are packed a few to a claim, which a later snapshot of any of them replaces.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pydantic import TypeAdapter, ValidationError

from beliefgraph.base import limits
from beliefgraph.base.identity import fingerprint
from beliefgraph.features.text.extraction import speaker_of
from beliefgraph.features.text.json_records import NONE, JsonRecord, Path
from beliefgraph.kernel.reading import Statement
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Claim, Observation
from beliefgraph.views.reader import Reader

MOST_FIELDS = 300
_PACK_CHARACTERS = 420
_PACK = "$.pack "
_PACKS_MET = 4
_LONGEST_PATH = 200
# Record, then field, then value.
Pack = dict[str, dict[str, str]]
_PACKS = TypeAdapter(Pack)


class RecordSnapshot:
    def __init__(self, observation: Observation, records: Sequence[JsonRecord]) -> None:
        self._observation, self._speaker = observation, speaker_of(observation)
        self._records: dict[str, JsonRecord] = {}
        for record in records:
            first = self._records.setdefault(self._subject(record, record.label), record)
            first.fields, first.complete = first.fields | record.fields, first.complete | record.complete
        self.size = sum(len(record.fields) for record in self._records.values())
        self._is_large = self.size > MOST_FIELDS
        self._found_at = 0

    def _subject(self, record: JsonRecord, name: str) -> str:
        observation = self._observation
        parts = [None if record.is_shared else observation.source, observation.subject, name]
        # An AGENT's snapshots replace only its own.
        subject = ": ".join(filter(None, [observation.actor if observation.by_agent else None, *parts]))
        return subject if len(subject) <= limits.NAME else f"{subject[:200]} {fingerprint(subject)}"

    def _shelf(self, record: JsonRecord) -> str:
        """The subject of the packs that a record may be in."""
        return self._subject(record, f"records by {record.known_by or 'place'}")

    def statements(self, reader: Reader) -> list[Statement]:
        self._found_at, records = 0, dict(self._records)
        asked = {s for s, record in records.items() if self._is_large or record.complete}
        shelves = {self._shelf(record) for record in records.values()}
        selection = Selection(Claim, {"subject": [*asked, *shelves], "holds": [True]})
        own = self._observation.layer
        stored = [
            c for c in reader.catalogue.page(selection, limits.CASCADE) if c.layer == own and c.predicate
        ]
        statements = list(self._repacked([claim for claim in stored if is_pack(claim)], records))
        fields: dict[str, list[Claim]] = {}
        for claim in stored:
            if claim.value != NONE:
                fields.setdefault(claim.subject or "", []).append(claim)
        unpacked: dict[str, list[JsonRecord]] = {}
        for subject, record in records.items():
            if self._is_large and subject not in fields:
                unpacked.setdefault(self._shelf(record), []).append(record)
            else:
                statements += self._fields(subject, record, fields.get(subject, []))
        for shelf, group in unpacked.items():
            statements += (
                self._pack(shelf, _PACK + fingerprint(_text(pack)), pack) for pack in _packs(group)
            )
        return statements

    def _fields(self, subject: str, record: JsonRecord, stored: list[Claim]) -> Iterator[Statement]:
        owner = record.label or self._observation.subject
        held = {claim.predicate for claim in stored}
        for path, value in record.fields.items():
            if value != NONE or _predicate(path) in held:
                name = " ".join(path)[:_LONGEST_PATH] or "value"
                text = f"The {name} of {owner} is {value}" if owner else f"The {name} is {value}"
                yield self._statement(
                    f"{text.removesuffix('.')}."[: limits.TEXT], subject, _predicate(path), value
                )
        given = set(map(_predicate, record.fields))
        for predicate in held - given:
            if predicate and _has_ended(predicate[2:], record):
                yield self._statement("This value has ended.", subject, predicate, NONE, closed=True)

    def _repacked(self, claims: list[Claim], records: dict[str, JsonRecord]) -> Iterator[Statement]:
        """Takes the packed records out of `records`. A pack that is unchanged isn't written again."""
        subjects = {(self._shelf(record), record.label): subject for subject, record in records.items()}
        packs = [(claim, _unpacked(claim)) for claim in claims]
        places: dict[str, list[dict[str, str]]] = {}
        for claim, pack in packs:
            for label, fields in pack.items():
                if subject := subjects.get((claim.subject or "", label)):
                    places.setdefault(subject, []).append(fields)
        for subject, parts in places.items():
            record = records.pop(subject)
            given = _named(record)
            for fields in parts:
                for name in list(fields):
                    if name in given:
                        fields[name] = given.pop(name)
                    elif _has_ended(name, record):
                        del fields[name]
            parts[-1] |= given
        for claim, pack in packs:
            if pack and _text(pack) != claim.text:
                yield self._pack(claim.subject or "", claim.predicate or "", pack)

    def _pack(self, shelf: str, predicate: str, pack: Pack) -> Statement:
        text = _text(pack)[: limits.TEXT]
        return Statement(
            text,
            "claim",
            0,
            0,
            subject=shelf,
            predicate=predicate,
            value=fingerprint(text),
            speaker=self._speaker,
        )

    def _statement(
        self, text: str, subject: str, predicate: str, value: str, *, closed: bool = False
    ) -> Statement:
        start = (self._observation.text or "").find(value, self._found_at, self._found_at + 5_000)
        self._found_at = max(start, self._found_at)
        place = (start, start + len(value)) if start >= 0 else (0, 0)
        return Statement(
            text,
            "claim",
            *place,
            subject=subject,
            predicate=predicate,
            value=value[: limits.TEXT],
            speaker=self._speaker,
            closed=closed,
        )


def _unpacked(claim: Claim) -> Pack:
    try:
        return _PACKS.validate_json(claim.text or "")
    except ValidationError:
        return {}  # Anyone may assert a claim with such a predicate.


def is_pack(statement: Statement | Claim) -> bool:
    return (statement.predicate or "").startswith(_PACK)


class Packs:
    """Packs all mean much the same, and are slow to judge, so a sentence meets those that have its words."""

    def __init__(self, packs: Iterable[Claim]) -> None:
        self._words = {pack.id: _words(pack.text or "") for pack in packs}
        self._counts = Counter(word for words in self._words.values() for word in words)

    def thinned(self, ids: set[str], sentence: str) -> set[str]:
        said, packs = _words(sentence), sorted(ids & self._words.keys())
        packs.sort(key=lambda id: -math.fsum(1 / self._counts[word] for word in said & self._words[id]))
        return ids.difference(packs[_PACKS_MET:])


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _name(path: Path) -> str:
    name = ".".join(path)
    return name if len(name) <= _LONGEST_PATH else f"{name[:_LONGEST_PATH]} {fingerprint(name)}"


def _predicate(path: Path) -> str:
    return f"$.{_name(path) or 'value'}"


def _has_ended(name: str, record: JsonRecord) -> bool:
    return any(not path or f"{name}.".startswith(f"{_name(path)}.") for path in record.complete)


def _named(record: JsonRecord) -> dict[str, str]:
    return {_name(path): value[: limits.TEXT // 4] for path, value in record.fields.items() if value != NONE}


def _text(pack: Pack) -> str:
    return json.dumps(pack, ensure_ascii=False, separators=(",", ":"))


def _packs(records: list[JsonRecord]) -> Iterator[Pack]:
    """Each is short enough for a prompt. A record with many fields goes into several."""
    pack: Pack = {}
    size = 0
    for record in records:
        fields = _named(record)
        whole = len(record.label) + sum(len(name) + len(value) + 6 for name, value in fields.items())
        if pack and size + whole > _PACK_CHARACTERS:
            yield pack
            pack, size = {}, 0
        for name, value in fields.items():
            if size > 2 * _PACK_CHARACTERS:
                yield pack
                pack, size = {}, 0
            size += len(name) + len(value) + 6 + (0 if record.label in pack else len(record.label))
            pack.setdefault(record.label, {})[name] = value
    if pack:
        yield pack
