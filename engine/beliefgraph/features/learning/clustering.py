"""Groups unit vectors by cosine distance with DP-means, which needs no number of clusters.

A refit starts from the centroids of the one before, so a cluster keeps its identity while it moves.
"""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

# A vector further than this from every centroid starts a cluster of its own.
RADIUS = 0.6
LEAST_SUPPORT = 8
COVERAGE = 0.95
# Texts from one template lie almost on their centroid, and the next one must still fit.
LEAST_THRESHOLD = 0.2
_MERGE = 0.3
_ROUNDS = 8


class Cluster(NamedTuple):
    # The earlier cluster that it continues, and how far it has moved from it.
    ancestor: str | None
    drift: float | None
    centroid: tuple[float, ...]
    # Rows of the input, the most central first.
    members: list[int]
    threshold: float


def cluster(vectors: Vectors, earlier: Mapping[str, Sequence[float]]) -> list[Cluster]:
    names: list[str | None] = list(earlier)
    centroids = np.array(list(earlier.values()), dtype=np.float32).reshape(len(names), vectors.shape[1])
    groups: list[list[int]] = []
    for _ in range(_ROUNDS):
        before = groups
        names, groups = _merged(vectors, *_assigned(vectors, names, centroids))
        centroids = _centroids(vectors, groups)
        if groups == before:
            break
    return [
        _described(vectors, members, name, centroid, earlier)
        for name, members, centroid in zip(names, groups, centroids, strict=True)
        if len(members) >= LEAST_SUPPORT
    ]


def distances(vector: Vectors, centroids: Sequence[Sequence[float]]) -> list[float]:
    return [round(max(0.0, 1 - float(near)), 4) for near in np.array(centroids, dtype=np.float32) @ vector]


def _centroids(vectors: Vectors, groups: Sequence[Sequence[int]]) -> Vectors:
    return _unit(np.array([vectors[members].sum(axis=0) for members in groups]))


def _unit(rows: Vectors) -> Vectors:
    unit: Vectors = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return unit


def _assigned(
    vectors: Vectors, names: Sequence[str | None], centroids: Vectors
) -> tuple[list[str | None], list[list[int]]]:
    nearness = np.full(len(vectors), -1.0, dtype=np.float32)
    nearest = np.zeros(len(vectors), dtype=np.int64)
    if len(centroids):
        similarities = vectors @ centroids.T
        nearness, nearest = similarities.max(axis=1), similarities.argmax(axis=1)
    names = list(names)
    for row in range(len(vectors)):
        if nearness[row] < 1 - RADIUS:
            similarity = vectors @ vectors[row]
            closer = similarity > nearness
            nearness[closer], nearest[closer] = similarity[closer], len(names)
            names.append(None)
    groups: dict[int, list[int]] = {}
    for row, place in enumerate(nearest.tolist()):
        groups.setdefault(place, []).append(row)
    return [names[place] for place in groups], list(groups.values())


def _merged(
    vectors: Vectors, names: list[str | None], groups: list[list[int]]
) -> tuple[list[str | None], list[list[int]]]:
    """Each cluster takes in the smaller ones that are close to it, and a name from them if it has none."""
    centroids = _centroids(vectors, groups)
    free = np.ones(len(groups), dtype=bool)
    order = sorted(range(len(groups)), key=lambda place: -len(groups[place]))
    merged = []
    for place in order:
        if free[place]:
            free[place] = False
            close = np.flatnonzero(free & (centroids @ centroids[place] > 1 - _MERGE)).tolist()
            free[close] = False
            name = next((names[part] for part in (place, *close) if names[part]), None)
            merged.append((sorted(row for part in (place, *close) for row in groups[part]), name))
    merged.sort(key=lambda entry: entry[0][0])
    return [name for _, name in merged], [members for members, _ in merged]


def _described(
    vectors: Vectors,
    members: list[int],
    ancestor: str | None,
    centroid: Vectors,
    earlier: Mapping[str, Sequence[float]],
) -> Cluster:
    own = vectors[members]
    # Each member against the centroid of the others: that is how a newcomer will be measured.
    apart = 1 - (own * _unit(own.sum(axis=0) - own)).sum(axis=1)
    order = np.argsort(apart, kind="stable")
    rank = min(len(members), ceil(COVERAGE * (len(members) + 1))) - 1
    return Cluster(
        ancestor,
        distances(centroid, [earlier[ancestor]])[0] if ancestor else None,
        tuple(round(float(part), 6) for part in centroid),
        [members[place] for place in order.tolist()],
        round(max(LEAST_THRESHOLD, float(apart[order[rank]])), 4),
    )
