{{lasting}}
RETURN n.namespace AS namespace, count(*) AS nodes, sum(COUNT { (n)-->() }) AS edges
