// The revision since which each claim has been retracted.
UNWIND $ids AS id
MATCH (n:Record {namespace: $namespace, id: id})
CALL (n) {
  MATCH (n)<-[:REVISES]-(r) WHERE coalesce(r.retraction, '') <> 'SETTLING'
  RETURN coalesce(max(r.seq), 0) AS free
}
CALL (n, free) {
  MATCH (n)<-[:REVISES]-(r) WHERE r.seq > free
  RETURN r ORDER BY r.seq LIMIT 1
}
RETURN {{record r}} AS revision
