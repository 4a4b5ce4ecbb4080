// The beliefs that have one source's word for them and nothing else, the most used first.
//
// Many sightings from one source, and its copies, are still one source.
// Evidence that no longer counts is left out.

MATCH (claim:Claim:Record)
WHERE claim.namespace = $namespace AND claim.id IS NOT NULL AND claim.holds /* AND visible(claim) */
  AND NOT EXISTS {
    (claim)<-[:WARRANTS]-(warrant)
    WHERE NOT warrant.withdrawn AND warrant.quality <> 'SYNTHETIC' AND warrant.evidence IS NULL
      AND NOT (warrant)-[:REQUIRES]->({holds: false}) AND NOT (warrant)-[:UNLESS]->({holds: true})
  }
MATCH (claim)<-[:SUPPORTS]-(piece:Evidence)-[:FROM]->(source)
WHERE NOT (piece.withdrawn OR piece.erased OR source.quarantined OR piece.quality = 'SYNTHETIC')
  AND coalesce(timestamp() < piece.observedAt.epochMillis + 2000 * piece.halfLifeSeconds, true)
  AND coalesce(piece.validFrom <= datetime(), true) AND coalesce(datetime() < piece.validUntil, true)
  AND NOT (piece)-[:COPIED_FROM]->({quarantined: true})
  AND NOT EXISTS {
    (claim)<-[:CONTRADICTS]-(later:Evidence {group: piece.group, withdrawn: false})
    WHERE later.observedAt > piece.observedAt
  } /* AND visible(piece) */
WITH claim, piece, source ORDER BY source.origin IS NOT NULL, piece.position
WITH claim, collect(source.name) AS sources,
  count(DISTINCT coalesce(source.origin, piece.copiedFrom[-1], source.id)) AS origins
WHERE origins = 1
RETURN claim.id AS belief, claim.text AS text, claim.truth AS truth, sources[0] AS source,
  COUNT { (claim)<-[:DERIVED_FROM]-(user) WHERE user.holds /* AND visible(user) */ } AS dependants,
  COUNT { (claim)<-[:RELIES_ON]-(decision) /* WHERE visible(decision) */ } AS decisions
ORDER BY decisions DESC, dependants DESC, belief
