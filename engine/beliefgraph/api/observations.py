"""Observations, and the links that their sentences made, in the schema."""

from datetime import datetime

import strawberry

from beliefgraph.api.beliefs import Belief, Conflict, Evidence, pointing
from beliefgraph.api.fields import described, resolver
from beliefgraph.api.nodes import Node
from beliefgraph.api.paging import After, First, Page, Window, nested, page_of
from beliefgraph.api.revisions import Revision, commit_pages
from beliefgraph.base.vocabulary import Edge, ExtractionStatus, Quality, RecordClass
from beliefgraph.kernel import links
from beliefgraph.kernel.reading import Relation
from beliefgraph.truth import records


def _commit_of(observation: records.Observation) -> int:
    return observation.extracted_seq or observation.seq


@strawberry.type(description="An artifact as it was handed over, and what became of it.")
class Observation(Node):
    record: strawberry.Private[records.Observation]

    source: str = described("Who or what produced it.")
    quality: Quality = described("What kind of sighting it is.")
    observed_at: datetime = described("When it was so in the world.")
    surface: str | None = described("Where it was seen.")
    kind: str | None = described("What sort of artifact it is.")
    author: str | None = described("The input's `actor`: who was speaking or acting.")
    tags: list[str] = described("The caller's labels.")
    group: str | None = described("The group that was given. Sources in one group count once.")
    subject: str | None = described("Who or what it is about.")
    half_life_seconds: float | None = described("The half-life of its evidence.")
    problem: str | None = described("Why the extraction failed, and what to do.")
    extractor: str | None = described("`local`, or `endpoint:` and the model's name.")
    withdrawn: bool = described("Whether it was taken back, with all that came of it.")

    @resolver("The artifact. The spans of its evidence count its characters.")
    def content(self) -> str:
        return self.record.text or ""

    @resolver("Whether its claims have been extracted.")
    def status(self) -> ExtractionStatus:
        return self.record.extraction

    @resolver("From 0 to 1, how far the extraction has come.")
    def progress(self) -> float:
        return 1.0 if self.record.extraction is ExtractionStatus.EXTRACTED else self.record.progress

    @resolver("The commit that stored its claims. Null until there is one.")
    def extracted_seq(self) -> int | None:
        done = self.record.extraction is ExtractionStatus.EXTRACTED
        return self.record.extracted_seq or (self.record.seq if done else None)

    @resolver("The action whose effect it is.")
    def action_id(self) -> strawberry.ID | None:
        found = self.related("action", Node, records.Action, lambda observation: [observation.action])
        return strawberry.ID(found[0].record.id) if found else None

    @resolver("The beliefs that its author had in view.")
    def based_on(self) -> list[Belief]:
        return self.related("bases", Belief, records.Claim, lambda observation: observation.based_on)

    @resolver("The observation from another source that it was found to copy, and whose group it speaks in.")
    def copy_of(self) -> "Observation | None":
        return next(
            iter(self.related("copied", Observation, records.Observation, lambda o: [o.copy_of])), None
        )

    @resolver("The claims that it yielded, new or restated, in its own order.")
    def beliefs(self, first: First = 100, after: After = None) -> Page[Belief]:
        found = self.related("yielded", Belief, records.Claim, lambda observation: observation.yielded)
        return page_of(found, Window.of(first, after), self.rows.reader.snapshot.seq, list)

    @resolver("The evidence that was extracted from it.")
    def evidence(self, first: First = 100, after: After = None) -> Page[Evidence]:
        find = pointing(records.Evidence, Edge.EXTRACTED_FROM)
        return nested(self, "evidence", find, Evidence, records.Evidence, Window.of(first, after))

    @resolver("The links that its sentences made, withdrawn ones too.")
    def links(self, first: First = 100, after: After = None) -> Page["Link"]:
        find = pointing(links.Link, Edge.EXTRACTED_FROM)
        return nested(self, "links", find, Link, links.Link, Window.of(first, after))

    @resolver("Everything that changed in the commit of its claims, cascades included.")
    def revisions(self, first: First = 100, after: After = None) -> Page[Revision]:
        rows, reader, window = self.rows, self.rows.reader, Window.of(first, after)
        seq, drafted = _commit_of(self.record), reader.snapshot.commit.revisions
        if seq <= reader.snapshot.seq:
            commits = (other for other in map(_commit_of, rows.records) if other <= reader.snapshot.seq)
            return rows.once(("revisions", window), lambda: commit_pages(reader, set(commits), window))[seq]
        seen = reader.get((revision.target for revision in drafted), records.Record)
        shown = [revision for revision in drafted if revision.target in seen]
        return page_of(shown, window, seq, lambda chosen: Revision.wrap(reader, chosen))


@strawberry.type(description="A judgement that a sentence bears on a claim. `withdraw` undoes it.")
class Link(Node):
    record: strawberry.Private[links.Link]

    relation: Relation = described("What the sentence does to the target.")
    method: str = described(
        "The judge that found it, or the guard on the wording, with `+nli` if the model agreed."
    )
    cosine: float | None = described("The similarity of the two texts' embeddings.")
    entailment: float | None = described("The model's score that the sentence entails the target.")
    entailment_back: float | None = described("The same, the other way round.")
    contradiction: float | None = described("The model's score that the sentence contradicts the target.")
    contradiction_back: float | None = described("The same, the other way round.")
    replacement: float | None = described("The judge's chance that the sentence makes the target untrue.")
    withdrawn: bool = described("Whether it was undone.")

    def _claim(self, end: str) -> Belief | None:
        return next(iter(self.related(end, Belief, records.Claim, lambda link: [getattr(link, end)])), None)

    @resolver("A weak link can't give or take SUPPORTED.")
    def weak(self) -> bool:
        return self.record.record_class is RecordClass.WEAK

    @resolver("The claim that the sentence became. After a merge it is the target.")
    def origin(self) -> Belief | None:
        return self._claim("origin")

    @resolver("The claim that the sentence bears on.")
    def target(self) -> Belief | None:
        return self._claim("target")

    @resolver("The observation that the sentence stands in.")
    def observation(self) -> Observation | None:
        found = self.related("observation", Observation, records.Observation, lambda k: [k.observation])
        return next(iter(found), None)

    @resolver("The evidence that it added to the target: for it after a merge, against it after a negation.")
    def evidence(self) -> Evidence | None:
        return next(iter(self.related("evidence", Evidence, records.Evidence, lambda k: [k.evidence])), None)

    @resolver("The inferred slot or the conflict that it made.")
    def conflict(self) -> Conflict | None:
        return next(iter(self.related("conflict", Conflict, records.Conflict, lambda k: [k.conflict])), None)
