// The observation's one Attempt, locked. Writing to the observation first keeps two servers from each making one.
MATCH (n:Record {namespace: $namespace, id: $id})
SET n.locked = true
REMOVE n.locked
WITH n
MERGE (a:Attempt {namespace: $namespace, observation: $id})
SET a.locks = coalesce(a.locks, 0) + 1
