// Returns each n with its evidence and warrants. A warrant that cites evidence adds nothing to it.
WITH n, CASE WHEN n.bearing IS NULL THEN
  [(n)<-[:SUPPORTS|CONTRADICTS|WARRANTS]-(g) WHERE NOT g:Claim AND g.evidence IS NULL | g]
ELSE [] END AS support
// In rows of 500, since the driver spends more on each row than on its content.
WITH collect([n] + support) AS found
UNWIND range(0, size(found) - 1, 500) AS at
RETURN [nodes IN found[at..at + 500] | [node IN nodes | {{record node}}]] AS found
