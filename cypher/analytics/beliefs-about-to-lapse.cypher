// The beliefs under waiting actions whose evidence will all have expired soon, the soonest first.
//
// Evidence expires at its `validUntil`, or after two half-lives. A SUPPORTED belief lapses with its settling
// evidence. One that also follows from other beliefs is left out, and a renewal that hasn't begun isn't counted.
//
// $withinDays = 30: How far to look ahead.

MATCH (action:Action)
WHERE action.namespace = $namespace AND action.status IN ['PROPOSED', 'APPROVED']
  AND action.verdict <> 'DENY' /* AND visible(action) */
CALL (action) {
  MATCH path = (action)-[:EXECUTES|RELIES_ON|NEEDS|DERIVED_FROM*1..]->(claim)
  WHERE all(step IN nodes(path) WHERE coalesce(step.holds, true) /* AND visible(step) */)
  RETURN DISTINCT claim
}
WITH claim, action ORDER BY action.position
WITH claim, collect(action.id) AS actions,
  ['DIRECT_OBSERVATION', 'TOOL_RESULT', 'HUMAN_ASSERTION'] +
  CASE claim.truth WHEN 'SUPPORTED' THEN [] ELSE ['MODEL_INFERENCE', 'EXTERNAL_DOCUMENT'] END AS qualities
WHERE NOT EXISTS {
  (claim)<-[:WARRANTS]-(warrant)
  WHERE NOT warrant.withdrawn AND warrant.quality IN qualities AND warrant.evidence IS NULL
    AND NOT (warrant)-[:REQUIRES]->({holds: false}) AND NOT (warrant)-[:UNLESS]->({holds: true})
}
MATCH (claim)<-[:SUPPORTS|CONTRADICTS]-(piece:Evidence)-[:FROM]->(source)
WHERE piece.quality IN qualities AND NOT (piece.withdrawn OR piece.erased OR source.quarantined)
  AND NOT (piece)-[:COPIED_FROM]->({quarantined: true}) AND coalesce(piece.validFrom <= datetime(), true)
WITH claim, actions, coalesce(source.voice, piece.regrouped, piece.group) AS voice, piece
ORDER BY coalesce(piece.validFrom, piece.observedAt) DESC
WITH claim, actions, voice, collect(piece)[0] AS word WHERE word.stance = 'SUPPORTS'
WITH claim, actions, word.validUntil AS until,
  word.observedAt + duration({seconds: 2 * coalesce(word.halfLifeSeconds, 0)}) AS aged, word
WITH claim, actions, CASE WHEN word.halfLifeSeconds IS NULL OR until < aged THEN until ELSE aged END AS end
WITH claim, actions, max(end) AS lapsesAt, count(*) - count(end) AS lasting
WHERE lasting = 0 AND duration.inDays(datetime(), lapsesAt).days < $withinDays
RETURN claim.id AS belief, claim.text AS text, lapsesAt, actions
ORDER BY lapsesAt, belief
