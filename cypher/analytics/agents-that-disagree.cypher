// Where two agents differ: on a value, across a conflict, or in their evidence on one claim.
//
// An agent is the name of a record's layer or, in the shared space, its author or else the key that wrote it.
// Read all layers to compare agents that have their own.
//
// $anyPredicate = false: Also compare values of predicates that aren't declared single-valued.

CALL () {
  MATCH (claim:Claim) WHERE claim.namespace = $namespace AND claim.predicate IS NOT NULL
    AND claim.holds /* AND visible(claim) */
  WITH claim.predicate AS predicate, claim.subject AS subject, collect(claim) AS sides
  WHERE size(sides) > 1 AND ($anyPredicate
    OR EXISTS { (:Predicate {namespace: $namespace, name: predicate, singleValued: true}) })
  UNWIND sides AS one UNWIND sides AS other
  WITH one, other WHERE one.value <> other.value
  RETURN 'value' AS over, one AS oneWord, other AS otherWord, one, other
  UNION
  MATCH (conflict:Conflict:Record)
  WHERE conflict.namespace = $namespace AND conflict.id IS NOT NULL AND NOT conflict.withdrawn
    AND (conflict.open OR conflict.kind <> 'RIVAL_VALUES') /* AND visible(conflict) */
  MATCH (conflict)-[:INVOLVES]->(side) WHERE side.id IN coalesce(conflict.sides, conflict.members) /* AND visible(side) */
  WITH conflict, collect(side) AS sides
  UNWIND sides AS one UNWIND sides AS other
  RETURN 'conflict' AS over, one AS oneWord, other AS otherWord, one, other
  UNION
  MATCH (conflict:Conflict:Record {kind: 'SPLIT_VOTE'})-[:INVOLVES]->(one)
  WHERE conflict.namespace = $namespace AND conflict.id IS NOT NULL AND NOT conflict.withdrawn
    /* AND visible(one) */
  // One piece stands for all that a key said on its side, so that sightings aren't paired off.
  MATCH (one)<-[:SUPPORTS|CONTRADICTS]-(piece:Evidence)
  WHERE NOT (piece.withdrawn OR piece.erased) /* AND visible(piece) */
  WITH one, piece.actor AS actor, piece.stance AS stance, collect(piece)[0] AS word
  WITH one, collect(word) AS sides
  UNWIND sides AS oneWord UNWIND sides AS otherWord
  WITH one, oneWord, otherWord WHERE oneWord.stance <> otherWord.stance
  RETURN 'evidence' AS over, oneWord, otherWord, one, one AS other
}
WITH over, one, other,
  coalesce(oneWord.agent, oneWord.author,
    [(oneWord)<-[:SUPPORTS|WARRANTS]-(own) WHERE own.actor = oneWord.actor AND own.author IS NOT NULL | own.author][0],
    oneWord.actor) AS agent,
  coalesce(otherWord.agent, otherWord.author,
    [(otherWord)<-[:SUPPORTS|WARRANTS]-(own) WHERE own.actor = otherWord.actor AND own.author IS NOT NULL | own.author][0],
    otherWord.actor) AS otherAgent,
  CASE oneWord.stance WHEN 'CONTRADICTS' THEN 'not: ' ELSE '' END AS oneDenial,
  CASE otherWord.stance WHEN 'CONTRADICTS' THEN 'not: ' ELSE '' END AS otherDenial
WHERE agent < otherAgent
RETURN agent, otherAgent, over, one.id AS claim, oneDenial + coalesce(one.text, '[erased]') AS says,
  other.id AS otherClaim, otherDenial + coalesce(other.text, '[erased]') AS otherSays
ORDER BY agent, otherAgent, claim, otherClaim, over
