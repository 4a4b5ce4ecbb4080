"""A naive evaluator of the truth program, kept apart from `core` so that each checks the other.

It grounds every rule for every claim and takes the well-founded model by the plain alternating fixpoint.
An atom is a tuple, and a rule is (head, atoms that must be true, atoms that must be false).
"""

from datetime import UTC, datetime, timedelta
from itertools import combinations

CLASS_OF = {
    "DIRECT_OBSERVATION": "settling",
    "TOOL_RESULT": "settling",
    "HUMAN_ASSERTION": "settling",
    "MODEL_INFERENCE": "weak",
    "EXTERNAL_DOCUMENT": "weak",
    "SYNTHETIC": "nothing",
}
SEES = {"S": {"settling"}, "H": {"settling", "weak"}}
OLDEST = datetime.min.replace(tzinfo=UTC)
LAST = datetime.max.replace(tzinfo=UTC)
UNDEFINED = ("undefined",)


def evaluate(claims, conflicts, retracted, single_valued, now, unopposed=(), copies=None, tolerance=0):
    """The name of each claim's truth, by id.

    `claims` are dicts shaped like ClaimInput, one for each id, with `observedAt` as a datetime or ISO text.
    `conflicts` are `{"claims": [...], "by": role}`, `retracted` maps an id to the role that retracted it,
    and `single_valued` holds predicates. Nothing puts the ids in `unopposed` out. `copies` maps a source to
    its original, and numbers within `tolerance` are no rivals.
    """
    claims = [
        {**claim, "evidence": _as_counted(claim.get("evidence", []), copies or {}, now)} for claim in claims
    ]
    conflicts = [
        {**conflict, "claims": members}
        for conflict in conflicts
        for members in (
            combinations(conflict["claims"], 2) if conflict.get("atMostOne") else [conflict["claims"]]
        )
    ]
    rules = [(UNDEFINED, [], [UNDEFINED])]
    for level in SEES:
        for claim in claims:
            rivals = [other for other in claims if _are_rivals(claim, other, single_valued, tolerance)]
            rules += _fact_rules(level, claim, rivals, retracted, now)
            rules += _standing_rules(level, claim, now)
            rules += _opposition_rules(level, claim, rivals, conflicts, claims, now)
    rules = [rule for rule in rules if rule[0][0] != "out" or rule[0][2] not in unopposed]
    true, possible = _well_founded(rules)
    return {claim["id"]: _truth(claim["id"], true, possible) for claim in claims}


def _as_counted(evidence, copies, now):
    """Less what hasn't begun. Groups are joined where their sources are of one lineage."""

    def first(source):
        return first(copies[source]) if source in copies else source

    begun = [piece for piece in evidence if (_moment(piece, "validFrom") or OLDEST) <= now]
    lineages = {first(piece["source"]) for piece in begun if piece["source"] in copies}
    voices = [{piece.get("group") or piece["source"]} for piece in begun]
    for piece, voice in zip(begun, voices, strict=True):
        voice.update({first(piece["source"])} & lineages)
    for _ in begun:
        voices = [set().union(*(other for other in voices if other & voice)) for voice in voices]
    return [{**piece, "group": min(voice)} for piece, voice in zip(begun, voices, strict=True)]


def _truth(c, true, possible):
    if ("ok", "S", c) in true:
        return "SUPPORTED"
    if ("ok", "H", c) in true:
        return "UNVERIFIED"
    if ("ok", "H", c) in possible:
        return "CONTESTED"
    if ("retracted", "H", c) in true:
        return "RETRACTED"
    if ("laterValue", "H", c) in true and ("sup", "H", c) in possible:
        return "SUPERSEDED"
    if ("outvoted", "H", c) in true or (("out", "H", c) in true and ("sup", "H", c) in possible):
        return "CONTRADICTED"
    return "UNSUPPORTED"


def _fact_rules(level, claim, rivals, retracted, now):
    def is_retracted(some):
        return some["id"] in retracted and _class_of_role(retracted[some["id"]]) in SEES[level]

    def is_outvoted(some):
        in_favour, against = _vote(level, some, now)
        return against > in_favour

    in_favour, against = _vote(level, claim, now)
    facts = {
        "retracted": is_retracted(claim),
        "outvoted": is_outvoted(claim),
        "tiedVote": in_favour == against != 0,
        "laterValue": any(
            _time(level, rival, now) > _time(level, claim, now)
            and not is_retracted(rival)
            and not is_outvoted(rival)
            for rival in rivals
        ),
    }
    return [((name, level, claim["id"]), [], []) for name, is_so in facts.items() if is_so]


def _standing_rules(level, claim, now):
    c = claim["id"]
    out = ("out", level, c)
    return [
        *_support_rules(("sup", level, c), level, claim, now),
        (("ok", level, c), [("sup", level, c)], [out]),
        (("ok", "H", c), [("ok", "S", c)], []),
        (out, [("retracted", level, c)], []),
        (out, [("outvoted", level, c)], []),
        (out, [("laterValue", level, c)], []),
        (out, [("tiedVote", level, c), UNDEFINED], []),
    ]


def _opposition_rules(level, claim, rivals, conflicts, claims, now):
    c = claim["id"]
    out = ("out", level, c)
    opponents = {rival["id"] for rival in rivals}
    rules = []
    for conflict in conflicts:
        if c in conflict["claims"] and _class_of_role(conflict["by"]) in SEES[level]:
            others = set(conflict["claims"]) - {c}
            opponents |= others
            rules.append((out, [("ok*", level, d, c) for d in others], []))
    for rival in rivals:
        if _time(level, rival, now) == _time(level, claim, now):
            rules.append((out, [("ok*", level, rival["id"], c)], []))
        rules.append((("out", "H", c), [("ok*", "S", rival["id"], c)], []))
    for other in claims:
        d = other["id"]
        if d in opponents:
            for at in SEES:
                rules += _support_rules(("sup*", at, d, c), at, other, now, leaving_out=c)
                rules.append((("ok*", at, d, c), [("sup*", at, d, c)], [("out", at, d)]))
            rules.append((("ok*", "H", d, c), [("ok*", "S", d, c)], []))
    return rules


def _support_rules(head, level, claim, now, leaving_out=None):
    rules = [
        (head, [], [])
        for evidence in _counting(claim, now)
        if _supports(evidence) and CLASS_OF[evidence["quality"]] in SEES[level]
    ]
    for warrant in claim.get("warrants", []):
        requires, unless = warrant.get("requires", []), warrant.get("unless", [])
        if CLASS_OF[warrant.get("quality", "MODEL_INFERENCE")] in SEES[level] and leaving_out not in unless:
            rules.append((head, [("ok", level, p) for p in requires], [("ok", "H", u) for u in unless]))
    return rules


def _counting(claim, now):
    """The latest word of each class and group, less what has expired."""
    everything = claim.get("evidence", [])
    return [
        evidence
        for evidence in everything
        if not any(
            _voter(other) == _voter(evidence) and _dated(other, now) > _dated(evidence, now)
            for other in everything
        )
        and not _expired(evidence, now)
    ]


def _vote(level, claim, now):
    """The numbers of groups for and against."""
    for voting in ("settling", "weak"):
        words = [evidence for evidence in _counting(claim, now) if CLASS_OF[evidence["quality"]] == voting]
        if words and voting in SEES[level]:
            in_favour = {_voter(word) for word in words if _supports(word)}
            against = {_voter(word) for word in words if not _supports(word)}
            return len(in_favour), len(against)
    return 0, 0


def _time(level, claim, now):
    return max(
        (
            min(_dated(evidence, now), _moment(evidence, "validUntil") or LAST)
            for evidence in claim.get("evidence", [])
            if _supports(evidence) and CLASS_OF[evidence["quality"]] in SEES[level]
        ),
        default=OLDEST,
    )


def _are_rivals(one, other, single_valued, tolerance):
    return (
        one.get("predicate") in single_valued
        and one.get("predicate") == other.get("predicate")
        and one.get("subject") == other.get("subject")
        and not _agree(one.get("value"), other.get("value"), tolerance)
    )


def _agree(one, other, tolerance):
    if tolerance:
        return abs(float(one) - float(other)) <= tolerance * max(abs(float(one)), abs(float(other)))
    return one == other


def _class_of_role(role):
    return "weak" if role == "AGENT" else "settling"


def _voter(evidence):
    return CLASS_OF[evidence["quality"]], evidence.get("group") or evidence["source"]


def _supports(evidence):
    return evidence.get("stance", "SUPPORTS") == "SUPPORTS"


def _moment(evidence, name):
    moment = evidence.get(name)
    return datetime.fromisoformat(moment) if isinstance(moment, str) else moment


def _observed(evidence, now):
    return _moment(evidence, "observedAt") or now


def _dated(evidence, now):
    return _moment(evidence, "validFrom") or _observed(evidence, now)


def _expired(evidence, now):
    half_life = evidence.get("halfLifeSeconds")
    if (_moment(evidence, "validUntil") or LAST) <= now:
        return True
    return half_life is not None and now >= _observed(evidence, now) + timedelta(seconds=2 * half_life)


def _well_founded(rules):
    """The atoms that are true, and those that are true or undefined."""
    true = set()
    while True:
        possible = _least_model(rules, assumed=true)
        now_true = _least_model(rules, assumed=possible)
        if now_true == true:
            return true, possible
        true = now_true


def _least_model(rules, assumed):
    """What follows when "not x" is read as "x is not among the assumed"."""
    usable = [(head, positive) for head, positive, negative in rules if assumed.isdisjoint(negative)]
    model = set()
    while new := {head for head, positive in usable if head not in model and model.issuperset(positive)}:
        model |= new
    return model
