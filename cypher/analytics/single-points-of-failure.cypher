// The premises whose loss alone would take other beliefs, or decisions, down.
//
// It follows support only: what `unless` and conflicts would do next is left to `beliefgraph what-if`. The
// counts are null where the search gives up, at 1,000 survivors or 20 passes.

MATCH (premise:Claim:Record)
WHERE premise.namespace = $namespace AND premise.id IS NOT NULL
  AND premise.holds AND NOT (premise)-[:DERIVED_FROM]->()
  AND (premise)<-[:DERIVED_FROM|RELIES_ON]-() /* AND visible(premise) */
CALL (premise) {
  MATCH path = (premise)<-[:DERIVED_FROM*0..]-(claim)
  WHERE all(step IN nodes(path) WHERE step.holds /* AND visible(step) */)
  RETURN collect(DISTINCT claim) AS cone
}
// Each way that a claim has of holding, as the claims of the cone that it needs. Evidence needs none.
CALL (premise, cone) {
  UNWIND cone AS claim
  WITH claim WHERE claim <> premise
  CALL (claim, cone) {
    MATCH (claim)<-[:WARRANTS]-(warrant)
    WHERE NOT warrant.withdrawn AND warrant.quality <> 'SYNTHETIC' AND warrant.evidence IS NULL
      AND NOT (warrant)-[:REQUIRES]->({holds: false}) AND NOT (warrant)-[:UNLESS]->({holds: true})
    RETURN [(warrant)-[:REQUIRES]->(needed) WHERE needed IN cone | needed.id] AS way
    UNION
    MATCH (claim)<-[:SUPPORTS]-(piece:Evidence)-[:FROM]->(source)
    WHERE NOT (piece.withdrawn OR piece.erased OR source.quarantined OR piece.quality = 'SYNTHETIC')
      AND coalesce(timestamp() < piece.observedAt.epochMillis + 2000 * piece.halfLifeSeconds, true)
      AND coalesce(piece.validFrom <= datetime(), true) AND coalesce(datetime() < piece.validUntil, true)
      AND NOT (piece)-[:COPIED_FROM]->({quarantined: true})
      AND NOT EXISTS {
        (claim)<-[:CONTRADICTS]-(later:Evidence {group: piece.group, withdrawn: false})
        WHERE later.observedAt > piece.observedAt
      }
    RETURN [] AS way
  }
  RETURN collect({id: claim.id, needs: way}) AS ways
}
// A claim survives if one of its ways needs only survivors. Passes go on until they find no more.
WITH premise, cone, reduce(state = {ids: [], before: -1}, pass IN range(1, 20) |
  CASE WHEN size(state.ids) = state.before THEN state ELSE {
    before: size(state.ids),
    ids: reduce(ids = state.ids, way IN ways |
      CASE WHEN size(ids) < 1000 AND all(id IN way.needs WHERE id IN ids) AND NOT way.id IN ids
        THEN ids + way.id ELSE ids END)
  } END) AS survivors
WITH premise, size(survivors.ids) = survivors.before AND survivors.before < 1000 AS known, cone, survivors
WITH premise, known, [claim IN cone WHERE known AND NOT claim.id IN survivors.ids] AS fallen
CALL (fallen) {
  UNWIND fallen AS claim
  MATCH (claim)<-[:RELIES_ON]-(decision) /* WHERE visible(decision) */
  RETURN count(DISTINCT decision) AS decisions
}
WITH premise, known, decisions, [claim IN fallen WHERE claim <> premise | claim.id] AS ids
WHERE NOT known OR size(ids) + decisions > 0
RETURN premise.id AS premise, premise.text AS text,
  CASE WHEN known THEN size(ids) END AS beliefs, CASE WHEN known THEN decisions END AS decisions,
  ids[..5] AS examples
ORDER BY coalesce(decisions, -1) DESC, beliefs DESC, premise
