{{start}}
WITH n WHERE NOT ($current AND n.bygone IS NOT NULL)
// A step of its own, or the planner would put dearer tests first.
WITH n SKIP 0
WITH n WHERE n.position > $low AND n.position < $high
{{matching}}
WITH n, s ORDER BY n.position {{direction}} LIMIT $limit
{{listed}}
