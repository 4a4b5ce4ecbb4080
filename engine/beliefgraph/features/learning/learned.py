"""Trust, scores and regions, as far as a key may see what they were learned from."""

from collections.abc import Collection, Iterable
from typing import TypeVar

from beliefgraph.base.identity import source_id
from beliefgraph.features.learning.records import Region, Score
from beliefgraph.store.catalogue import Selection
from beliefgraph.store.locked import UNLIMITED
from beliefgraph.truth.records import Source
from beliefgraph.truth.trust import CALIBRATION_ID, Calibration, Learned, ScoreClass, Trust, trust_id
from beliefgraph.views.reader import Reader

L = TypeVar("L", bound=Learned)


def _open(reader: Reader, records: Iterable[L]) -> list[L]:
    key = reader.sight.key
    return [record for record in reader.shown(records) if record.open_to(key.agent, key.user)]


def learned(reader: Reader, selection: Selection[L]) -> list[L]:
    """With the records of a write that is laid over the snapshot, if the selection takes all of a kind."""
    drafted = [record for record in reader.snapshot.commit.created if isinstance(record, selection.kind)]
    return _open(reader, [*reader.catalogue.page(selection, UNLIMITED), *drafted])


def _seen_sources(reader: Reader, ids: Collection[str]) -> set[str]:
    return (
        {source.id for source in reader.catalogue.page(Selection(Source, ids=ids), UNLIMITED)}
        if ids
        else set()
    )


def trusts(reader: Reader, source: str | None, agent: str | None) -> list[Trust]:
    """The trusts in force, the highest first."""
    where = {"source": None if source is None else [source], "author": None if agent is None else [agent]}
    found = [trust for trust in learned(reader, Selection(Trust, where)) if trust.confidence is not None]
    sources = _seen_sources(reader, {trust.source_id for trust in found if trust.source_id})
    seen = [trust for trust in found if trust.source_id is None or trust.source_id in sources]
    return sorted(seen, key=lambda trust: (-(trust.confidence or 0.0), trust.position))


def trusts_in(reader: Reader, sources: Iterable[Source]) -> list[Trust]:
    found = reader.snapshot.get((trust_id(source.id, None) for source in sources), Trust)
    return [trust for trust in _open(reader, found.values()) if trust.confidence is not None]


def all_trusts_in(reader: Reader, sources: Iterable[Source]) -> list[Trust]:
    """With the trust in each as agents report it, the lowest first."""
    found = learned(reader, Selection(Trust, {"source_id": [source.id for source in sources]}))
    return sorted((t for t in found if t.confidence is not None), key=lambda trust: trust.confidence or 0.0)


def scores(reader: Reader) -> list[Score]:
    found = [score for score in learned(reader, Selection(Score)) if score.count]
    sources = _seen_sources(
        reader, {source_id(score.name) for score in found if score.by is ScoreClass.SOURCE}
    )
    seen = [score for score in found if score.by is not ScoreClass.SOURCE or source_id(score.name) in sources]
    return sorted(seen, key=lambda score: (score.label.rank, score.by.rank, -score.count, score.name))


def latest(reader: Reader) -> Calibration | None:
    return reader.get([CALIBRATION_ID], Calibration).get(CALIBRATION_ID)


def regions(reader: Reader) -> list[Region]:
    """The living regions, and those that died at the latest refit or since."""
    through_seq = calibration.through_seq if (calibration := latest(reader)) else 0
    found = [r for r in learned(reader, Selection(Region)) if r.alive or r.through_seq >= through_seq]
    return sorted(found, key=lambda region: (-region.support, region.position))
