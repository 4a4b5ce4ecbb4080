// The sources that have said nothing of their own, the most cited first.
//
// Each is `declared` a copy, or else every one of its sightings was found to repeat another source's.

MATCH (source:Source:Record)<-[:FROM]-(piece:Evidence)
WHERE source.namespace = $namespace AND source.id IS NOT NULL
  AND NOT (piece.withdrawn OR piece.erased) /* AND visible(piece) */
WITH source, count(piece) AS sightings, count(piece.copiedFrom) AS copied,
  collect(DISTINCT piece.copiedFrom[0]) AS repeated
WHERE source.copyOf IS NOT NULL OR copied = sightings
CALL (source, repeated) {
  UNWIND repeated + coalesce(source.copyOf, []) AS id
  MATCH (original:Record {namespace: $namespace, id: id})
  WHERE NOT EXISTS { (original)<-[:FROM]-() } OR EXISTS { (original)<-[:FROM]-(said) /* WHERE visible(said) */ }
  WITH DISTINCT original.name AS name ORDER BY name
  RETURN collect(name) AS originals
}
RETURN source.name AS source, sightings, source.copyOf IS NOT NULL AS declared, originals
ORDER BY sightings DESC, source
