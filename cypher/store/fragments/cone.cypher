// Everything whose standing follows from `start`'s. Only single-hop edges, DISTINCT and no use of the path
// get the pruning search; anything else lists paths, and hangs on diamonds.
MATCH (start)<-[:SEEDS|{{dependence}}*0..]-(n)
WITH DISTINCT n LIMIT $limit
WITH n WHERE n:Record
{{with_support}}
