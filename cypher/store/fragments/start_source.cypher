UNWIND $sources AS source
MATCH (:Record {namespace: $namespace, id: source})<-[:FROM]-(from)
MATCH (from)-[:SUPPORTS|CONTRADICTS*0..1]->(n)
WITH DISTINCT n
