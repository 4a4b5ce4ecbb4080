"""Fits a namespace's regions again, and says what became of the earlier ones."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from beliefgraph.base.identity import fingerprint
from beliefgraph.base.vocabulary import Sensitivity
from beliefgraph.features.learning.clustering import Vectors, cluster
from beliefgraph.features.learning.lessons import drawn_from
from beliefgraph.features.learning.records import Region, RegionChange
from beliefgraph.features.transcripts.records import EventRegion, TranscriptEvent
from beliefgraph.truth.records import Observation, amended

# How far a centroid must move, in cosine distance, to be reported.
DRIFT = 0.05

# A region never mixes agents or sensitivities, so that whoever may see it may see all that it was made from.
Audience = tuple[str | None, Sensitivity]
Fitted = tuple[Region, Sequence[Observation]]


def by_embedding(
    observations: Sequence[Observation],
    vectors: Mapping[str, Vectors],
    model: str,
    earlier: Mapping[str, Region],
    through_seq: int,
) -> Iterator[Fitted]:
    audiences: defaultdict[Audience, list[Observation]] = defaultdict(list)
    for observation in observations:
        if observation.id in vectors:
            audiences[observation.agent, observation.sensitivity].append(observation)
    for (agent, sensitivity), found in audiences.items():
        seeds = {
            region.id: region.centroid
            for region in earlier.values()
            if region.centroid
            and (region.agent, region.sensitivity, region.model) == (agent, sensitivity, model)
        }
        for group in cluster(np.array([vectors[observation.id] for observation in found]), seeds):
            members = [found[row] for row in group.members]
            moved = RegionChange.DRIFTED if (group.drift or 0.0) > DRIFT else RegionChange.KEPT
            region = Region(
                id=group.ancestor or f"region_{fingerprint(str(through_seq), members[0].id)}",
                agent=agent,
                centroid=group.centroid,
                model=model,
                exemplar=members[0].id,
                change=moved if group.ancestor else RegionChange.BORN,
                through_seq=through_seq,
                drift=group.drift,
                threshold=group.threshold,
                support=len(members),
            )
            yield drawn_from(region, members), members


def by_type(
    events: Sequence[TranscriptEvent], earlier: Mapping[str, Region], through_seq: int
) -> Iterator[Fitted]:
    kinds: defaultdict[tuple[Audience, EventRegion], list[TranscriptEvent]] = defaultdict(list)
    for event in events:
        if event.region is not EventRegion.UNCLASSIFIED:
            kinds[(event.agent, event.sensitivity), event.region].append(event)
    for ((agent, sensitivity), typed), members in kinds.items():
        id = f"region_{fingerprint(agent, sensitivity, typed)}"
        change = RegionChange.KEPT if id in earlier else RegionChange.BORN
        region = Region(
            id=id,
            agent=agent,
            typed=typed.value,
            change=change,
            through_seq=through_seq,
            support=len(members),
        )
        yield drawn_from(region, members), members


def died(region: Region, through_seq: int) -> Region:
    return amended(
        region, centroid=(), exemplar=None, drift=None, change=RegionChange.DIED, through_seq=through_seq
    )
