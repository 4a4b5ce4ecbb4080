"""From a namespace's experience to the records that a calibration stores."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from statistics import fmean
from typing import NamedTuple, TypeVar

from beliefgraph.base.scope import SPACE
from beliefgraph.base.vocabulary import OutcomeResult, highest
from beliefgraph.features.learning import scoring
from beliefgraph.features.learning.records import Region, Score, ScoreLabel, score_id
from beliefgraph.features.learning.scoring import Case, Forecast, walk_forward
from beliefgraph.features.learning.trials import Trial
from beliefgraph.truth.records import Record
from beliefgraph.truth.strength import WEIGHTS
from beliefgraph.truth.trust import Learned, ScoreClass, Trust, class_name, trust_id

L = TypeVar("L", bound=Learned)
Class = tuple[ScoreClass, str]
# A class is blamed only for the misses that no class before it explains, so that one bad source doesn't
# hold everything of its type and quality.
_BLAMED = (ScoreClass.SOURCE, ScoreClass.REGION, ScoreClass.TYPE, ScoreClass.QUALITY)


class Attempt(NamedTuple):
    """An action, or a transcript's tool call, that ended with a known result."""

    record: Record
    tool: str | None
    result: OutcomeResult
    # The time of the commit, and a position that orders the calls inside one.
    started: tuple[datetime, int]
    ended: tuple[datetime, int]
    # The observations that it rested on, and those that were its effects.
    observations: Collection[str]


@dataclass
class Lessons:
    through_seq: int
    trusts: list[Trust] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    # The observations in each centroid, and those that are no longer in the region that they name.
    memberships: dict[str, str | None] = field(default_factory=dict)
    # The evidence whose region matters to its claim's standing, and is not the stored one.
    moved_evidence: dict[str, str | None] = field(default_factory=dict)

    @property
    def overconfident(self) -> tuple[str, ...]:
        return tuple(sorted(class_name(score.by, score.name) for score in self.scores if score.overconfident))


def drawn_from(learned: L, records: Iterable[Record]) -> L:
    """Narrows who may see a summary to those who may see all of these records too."""
    agents = set(learned.drawn_from)
    for record in records:
        learned.sensitivity = highest(learned.sensitivity, record.sensitivity)
        if record.layer != SPACE:
            agents.add(record.agent or "")
    learned.drawn_from = tuple(sorted(agents))
    return learned


def trusts(trials: Sequence[Trial]) -> list[Trust]:
    """`trials` are in the order of their verdicts, here and below."""
    blank: dict[str, Trust] = {}
    found: defaultdict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        piece = trial.evidence
        author = piece.author if piece.relayed else None
        subjects = [Trust(id=trial.voice, source=piece.source, source_id=piece.source_id, author=author)]
        if piece.author is not None:
            subjects.append(Trust(id=trust_id(None, piece.author), author=piece.author))
        for subject in subjects:
            blank.setdefault(subject.id, subject)
            found[subject.id].append(trial)
    for id, trust in blank.items():
        latest = found[id][-scoring.TRUST_WINDOW :]
        trust.right = sum(trial.right for trial in latest)
        trust.wrong = len(latest) - trust.right
        trust.expected = round(fmean(WEIGHTS[trial.evidence.quality] for trial in latest), 4)
        drawn_from(trust, (trial.evidence for trial in latest))
    return list(blank.values())


def belief_scores(trials: Sequence[Trial], regions: Mapping[str, Region]) -> list[Score]:
    """`regions` gives each observation's region, here and below."""
    cases = [Case(t.voice, t.made, t.judged, t.right, WEIGHTS[t.evidence.quality]) for t in trials]
    forecasts = walk_forward(cases)
    classes: defaultdict[Class, list[int]] = defaultdict(list)
    for at, trial in enumerate(trials):
        for key in _classes(trial, regions):
            classes[key].append(at)

    scores = {}
    for key, places in classes.items():
        made_from = (trials[at].evidence for at in places)
        score = scores[key] = _score(ScoreLabel.BELIEF, key, [forecasts[at] for at in places], made_from)
        if shown := _shown(trials[at] for at in places):
            score.shown_confidence, score.shown_accuracy = scoring.shown_and_right(shown)
    explained: set[int] = set()
    for by in _BLAMED:
        for key, places in classes.items():
            if key[0] is by and scoring.is_overconfident(
                _shown(trials[a] for a in places if a not in explained)
            ):
                scores[key].overconfident = True
                explained.update(places)
    return _within_regions(list(scores.values()), regions)


def _classes(trial: Trial, regions: Mapping[str, Region]) -> Iterator[Class]:
    piece = trial.evidence
    yield ScoreClass.ALL, ""
    yield ScoreClass.QUALITY, piece.quality.value
    yield ScoreClass.TYPE, trial.claim.type
    if not piece.relayed:
        yield ScoreClass.SOURCE, piece.source
    if piece.author is not None:
        yield ScoreClass.AGENT, piece.author
    if region := regions.get(piece.observation or ""):
        yield ScoreClass.REGION, region.id


def _shown(trials: Iterable[Trial]) -> list[tuple[float, bool]]:
    """Once a claim, however many sources gave it: those are not independent tests of its confidence."""
    return list({t.claim.id: (t.shown, t.right) for t in trials if t.shown is not None}.values())


def action_scores(attempts: Sequence[Attempt], regions: Mapping[str, Region]) -> list[Score]:
    by_tool = [((ScoreClass.TOOL, attempt.tool), attempt) for attempt in attempts if attempt.tool]
    by_region = [
        ((ScoreClass.REGION, region.id), attempt)
        for attempt in attempts
        for region in _regions_of(attempt, regions)
    ]
    classes: defaultdict[Class, list[tuple[Forecast, Record]]] = defaultdict(list)
    for entries in (by_tool, by_region):
        cases = [Case(key, a.started, a.ended, a.result is OutcomeResult.SUCCESS) for key, a in entries]
        for (key, attempt), forecast in zip(entries, walk_forward(cases), strict=True):
            classes[key].append((forecast, attempt.record))
            if key[0] is ScoreClass.TOOL:
                classes[ScoreClass.ALL, ""].append((forecast, attempt.record))
    scores = [
        _score(ScoreLabel.ACTION, key, [forecast for forecast, _ in found], (record for _, record in found))
        for key, found in classes.items()
    ]
    return _within_regions(scores, regions)


def _regions_of(attempt: Attempt, regions: Mapping[str, Region]) -> list[Region]:
    found = {regions[id].id: regions[id] for id in attempt.observations if id in regions}
    return [region for region in found.values() if _admits(region, attempt.record)]


def _admits(region: Region, record: Record) -> bool:
    """Anything more sensitive stays out of a prior, which would otherwise have to be hidden with it."""
    return record.sensitivity.rank <= region.sensitivity.rank


def _within_regions(scores: list[Score], regions: Mapping[str, Region]) -> list[Score]:
    by_id = {region.id: region for region in regions.values()}
    for score in scores:
        if score.by is ScoreClass.REGION:
            score.drawn_from += by_id[score.name].drawn_from
            drawn_from(score, [by_id[score.name]])
    return scores


def _score(label: ScoreLabel, key: Class, forecasts: Sequence[Forecast], records: Iterable[Record]) -> Score:
    by, name = key
    score = Score(
        id=score_id(label, by, name),
        label=label,
        by=by,
        name=name,
        count=len(forecasts),
        **scoring.marks(forecasts)._asdict(),
    )
    return drawn_from(score, records)


def give_priors(regions: Mapping[str, Region], trials: Sequence[Trial], attempts: Sequence[Attempt]) -> None:
    """Counts, in each region, how its actions ended and, apart from that, whether its claims were true."""
    results: Counter[tuple[str, OutcomeResult]] = Counter()
    for attempt in attempts:
        for region in _regions_of(attempt, regions):
            results[region.id, attempt.result] += 1
            drawn_from(region, [attempt.record])
    for region in {region.id: region for region in regions.values()}.values():
        region.successes = results[region.id, OutcomeResult.SUCCESS]
        region.failures = results[region.id, OutcomeResult.FAILURE]
        region.partials = results[region.id, OutcomeResult.PARTIAL]
    for trial in trials:
        found = regions.get(trial.evidence.observation or "")
        if found is not None and _admits(found, trial.evidence):
            found.right += trial.right
            found.wrong += not trial.right
            drawn_from(found, [trial.evidence])
