// The sources from which something is left, besides $gone.
UNWIND $ids AS id
MATCH (source:Record {namespace: $namespace, id: id})
WHERE EXISTS { (source)<-[:FROM]-(n) WHERE NOT n.erased AND NOT n:Conflict AND NOT n.id IN $gone }
RETURN id
