"""Reads one observation: extracts its statements, and has each judged against what was said before."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from beliefgraph.base import limits
from beliefgraph.base.english.persons import is_first_person
from beliefgraph.base.errors import LimitExceeded
from beliefgraph.base.handles import HANDLES
from beliefgraph.features.learning.regions import place
from beliefgraph.features.text import json_records, pages, premises
from beliefgraph.features.text.days import days_meant
from beliefgraph.features.text.echoes import blank_echoes
from beliefgraph.features.text.extraction import (
    ClaimType,
    Extracted,
    Extractor,
    Setting,
    Voice,
    is_address,
    speaker_of,
)
from beliefgraph.features.text.forgetting import named_by, set_apart
from beliefgraph.features.text.judges import Judge, Remembering
from beliefgraph.features.text.linking import Linking, Said
from beliefgraph.features.text.memory import Embeddings, Memory
from beliefgraph.features.text.parts import is_personal
from beliefgraph.features.text.snapshots import RecordSnapshot
from beliefgraph.features.text.suspicion import suspicion
from beliefgraph.kernel.reading import Premises, Reading, Statement
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Observation
from beliefgraph.views.models import Models
from beliefgraph.views.reader import Reader

_APART = re.compile(r'[\n"]')
_LAST_QUESTION = re.compile(r"[^.!?\n]{3,300}\?(?=[^?]{0,120}\Z)")
# A message of up to this many characters is judged whole.
_WINDOW = 320
_LONGEST_ASKED = 200


class Artifact:
    """`reader` shows the turn before, and `answers` is the message that a model replied to.

    `report` is told how far it has come, from 0 to 1.
    """

    def __init__(
        self,
        observation: Observation,
        reader: Reader,
        extractor: Extractor,
        judge: Judge,
        models: Models,
        report: Callable[[float], None],
        answers: str | None = None,
    ) -> None:
        self._observation, self._extractor, self._models, self._report = (
            observation,
            extractor,
            models,
            report,
        )
        self._voice, self._speaker = Voice.of(observation), speaker_of(observation)
        self.warnings: list[str] = []
        self._text, self._citations = premises.cited(observation.text or "", observation.handles)
        if not observation.handles:
            self._text = observation.text or ""
        self._snapshot: RecordSnapshot | None = None
        self._asked = (
            (answers or "")[-_LONGEST_ASKED:] if self._voice is Voice.MODEL else self._question(reader)
        )
        extracted = self._extracted()
        if len(extracted) > limits.BATCH_CLAIMS:
            raise LimitExceeded(
                f"The artifact has {len(extracted):,} claims, and {limits.BATCH_CLAIMS:,} is the most. "
                "Observe it in parts."
            )
        self._requests, said = set_apart(extracted)
        self.statements = list(self._said(said))
        self.size = len(extracted) + (self._snapshot.size if self._snapshot else 0)
        # Why only exact repeats link, if so.
        self.problem = (models.embedder.problem() or judge.problem()) if self.size else None
        self.vectors = Embeddings(models.embedder)
        self._judge = Remembering(judge, models.judge)

    def read(self, reader: Reader) -> Reading:
        """Judges against the reader's commit. A second call reuses the models' work."""
        observation = self._observation
        memory = Memory(reader, observation, None if self.problem else self.vectors)
        said = self.statements
        if self._snapshot:
            fields = (
                replace(field, suspicious=bool(suspicion(field.text)))
                for field in self._snapshot.statements(reader)
            )
            said = [*(Said(self._given(field), field.text) for field in fields), *said]
        linking = Linking(observation, memory, None if self.problem else self._judge, self._asked)
        statements = linking.link(said, lambda done: self._report(0.5 + done / 2))
        version = pages.Version(statements)
        if is_address(observation.source) and statements and not self._snapshot:
            version = pages.as_new_version(reader, observation, statements)
        forgotten = [id for request in self._requests for id in named_by(request, self._speaker, memory)]
        placement = place(reader, self._models.embedder, observation.text or "", observation.sensitivity)
        return Reading(
            self._extractor.name,
            reader.snapshot.seq,
            tuple(version.statements),
            placement.region_id,
            forgotten=tuple(dict.fromkeys(forgotten)),
            unsaid=version.unsaid,
            source_id=observation.source_id,
        )

    def _question(self, reader: Reader) -> str:
        """What a person was asked in the turn before."""
        observation = self._observation
        if self._voice is not Voice.PERSON:
            return ""
        before = reader.catalogue.page(Selection(Observation), 1, observation.position, newest_first=True)
        for turn in reader.shown(before):
            is_near = (
                turn.layer.sees(observation.layer) and turn.sensitivity.rank <= observation.sensitivity.rank
            )
            is_partner = Voice.of(turn) in (Voice.PERSON, Voice.MODEL) and turn.source != observation.source
            if is_near and is_partner and (question := _LAST_QUESTION.search((turn.text or "")[-500:])):
                return HANDLES.sub("", question[0]).strip()
        return ""

    def _extracted(self) -> list[Extracted]:
        observation, setting = self._observation, Setting(self._voice, self._asked or None)
        documents = json_records.parsed(blank_echoes(self._text, is_json=True))
        if documents is None:
            if observation.known_by:
                self.warnings.append("`key` was not used, since the text isn't JSON.")
            text = blank_echoes(self._text.replace("\ufeff", " "))
            return self._extractor.extract(
                text, setting, lambda done, size: self._report(done / (size or 1) / 2)
            )
        records = json_records.RecordReader(observation.known_by, self._speaker)
        records.read(documents)
        if observation.known_by and not records.found_key:
            self.warnings.append("No record has the fields that `key` names, so each is known by its own.")
        self._snapshot = RecordSnapshot(observation, records.records)
        prose = "\n\n".join(records.prose)
        found = self._extractor.extract(prose, replace(setting, voice=Voice.TOOL)) if prose else []
        return list(self._placed(found, prose))

    def _placed(self, claims: list[Extracted], prose: str) -> Iterator[Extracted]:
        """From their place among the strings to that in the JSON. One with an escape in it has none."""
        at = 0
        for claim in claims:
            words = prose[claim.start : claim.end]
            start = self._text.find(words, at, at + 20_000)
            at = max(at, start)
            yield replace(claim, start=max(start, 0), end=start + len(words) if start >= 0 else 0)

    def _said(self, extracted: Sequence[Extracted]) -> Iterator[Said]:
        observation, text = self._observation, self._text
        now = observation.observed_at + timedelta(minutes=observation.utc_offset)
        is_whole = (
            len(text) <= _WINDOW
            and not self._requests
            and all(c.type is not ClaimType.QUOTE for c in extracted)
        )
        tainted_to: int | None = None
        for at, claim in enumerate(extracted):
            # What follows a suspicious sentence in its paragraph is what that sentence was written for.
            follows = tainted_to is not None and tainted_to <= claim.start
            suspicious = claim.suspicious or (
                follows and not _APART.search(text, tainted_to or 0, claim.start)
            )
            tainted_to = claim.end if suspicious else None
            is_own = (
                self._voice is Voice.PERSON and claim.type is not ClaimType.QUOTE and is_personal(claim.text)
            )
            statement = Statement(
                re.sub(r" (?=[.,;:!?](?: |$))", "", claim.text) if self._citations else claim.text,
                claim.type.value,
                claim.start,
                claim.end,
                claim.quoted,
                suspicious,
                subject=observation.subject or (self._speaker if is_own else None),
                speaker=observation.subject
                if observation.subject and is_first_person(claim.text)
                else self._speaker,
                days=days_meant(claim.text, now) if self._voice is not Voice.PAGE else None,
                regarding=claim.regarding,
            )
            window = text.strip() if is_whole and self._voice is Voice.PERSON else claim.text
            next_start = extracted[at + 1].start if at + 1 < len(extracted) else len(text)
            handles = [
                id for place, id in self._citations if claim.start <= place < max(next_start, claim.end)
            ]
            if handles:
                statement = replace(statement, premises=Premises("cited", tuple(dict.fromkeys(handles))))
            yield Said(self._given(statement), f"{claim.regarding or ''} {window}".strip(), claim.asserted)

    def _given(self, statement: Statement) -> Statement:
        requires = self._observation.requires
        return replace(statement, premises=Premises("given", requires)) if requires else statement
