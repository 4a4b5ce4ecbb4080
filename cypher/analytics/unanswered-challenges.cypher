// The open disputes, the longest unanswered first.
//
// `since` is when it was last opened, and `days` the whole days since then.

MATCH (conflict:Conflict:Record)
WHERE conflict.namespace = $namespace AND conflict.id IS NOT NULL
  AND conflict.open AND NOT conflict.withdrawn /* AND visible(conflict) */
CALL (conflict) {
  OPTIONAL MATCH (conflict)<-[:REVISES]-(closed {open: false})
  WITH coalesce(max(closed.seq), 0) AS closedSeq
  MATCH (conflict)<-[:REVISES]-(opened) WHERE opened.seq > closedSeq
  RETURN min(opened.recordedAt) AS since
}
CALL (conflict) {
  UNWIND coalesce(conflict.sides, conflict.members) AS id
  MATCH (side:Record {namespace: $namespace, id: id}) /* WHERE visible(side) */
  WITH side ORDER BY side.position
  RETURN collect(side.id) AS beliefs, collect(coalesce(side.text, '[erased]')) AS texts
}
RETURN conflict.id AS conflict, conflict.kind AS kind, since,
  duration.inDays(since, datetime()).days AS days, beliefs, texts
ORDER BY since, conflict
