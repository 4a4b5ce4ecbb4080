UNWIND $ids AS id
MATCH (start:Record {namespace: $namespace, id: id})
MATCH (start)-[:DERIVED_FROM|DEFEATED_BY*0..]->(n)
WITH DISTINCT n
RETURN collect(n.id) AS ids
