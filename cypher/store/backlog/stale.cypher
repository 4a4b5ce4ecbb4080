{{stale}}
WITH n LIMIT $limit
RETURN n.namespace, collect(n.id)
