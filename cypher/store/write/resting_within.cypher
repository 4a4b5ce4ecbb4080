UNWIND $ids AS id
MATCH (start:Record {namespace: $namespace, id: id})
MATCH (start)<-[:{{dependence}}*0..]-(n)
WITH DISTINCT n
WITH n, $layer AS layer WHERE {{inside layer}}
RETURN collect(n.id) AS ids
