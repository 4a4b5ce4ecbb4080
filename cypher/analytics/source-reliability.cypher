// How often each source's word has stood, the least reliable first.
//
// A source's latest word on a claim is `wrong` if it backed one that is now RETRACTED, CONTRADICTED or refuted, or
// denied one that holds. It is `confirmed` if it stands and another group's settling evidence agrees.
// `reliability` is the share that is not wrong, so a source that nobody has checked scores 1.
//
// $minClaims = 1: The fewest claims that a source must have spoken on.

MATCH (source:Source:Record)<-[:FROM]-(piece:Evidence)-[:SUPPORTS|CONTRADICTS]->(claim)
WHERE source.namespace = $namespace AND source.id IS NOT NULL
  AND NOT piece.erased AND piece.quality <> 'SYNTHETIC' /* AND visible(piece, claim) */
WITH source, claim, piece ORDER BY piece.observedAt DESC, piece.position DESC
WITH source, claim, collect(piece)[0] AS word
WITH source, claim, word,
  CASE word.stance WHEN 'SUPPORTS' THEN claim.truth IN ['RETRACTED', 'CONTRADICTED'] OR claim.refutedBy IS NOT NULL
    ELSE claim.holds END AS isWrong
WITH source, isWrong, NOT isWrong AND claim.truth <> 'CONTESTED' AND EXISTS {
    (claim)<-[:SUPPORTS|CONTRADICTS]-(other:Evidence {stance: word.stance})-[:FROM]->(second {quarantined: false})
    WHERE coalesce(other.regrouped, other.group) <> coalesce(word.regrouped, word.group)
      AND coalesce(second.origin, second.id) <> coalesce(source.origin, source.id)
      AND NOT (other.withdrawn OR other.erased)
      AND other.quality IN ['DIRECT_OBSERVATION', 'TOOL_RESULT', 'HUMAN_ASSERTION'] /* AND visible(other) */
  } AS isConfirmed
WITH source, count(*) AS claims, count(CASE WHEN isConfirmed THEN 1 END) AS confirmed,
  count(CASE WHEN isWrong THEN 1 END) AS wrong
WHERE claims >= $minClaims
RETURN source.name AS source, claims, confirmed, wrong, round(1 - toFloat(wrong) / claims, 3) AS reliability,
  source.quarantined AS quarantined
ORDER BY reliability, claims DESC, source
