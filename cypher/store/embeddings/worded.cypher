// The claims whose words came, changed, went or were replaced in a stretch of the log, as they are today.
MATCH (r:Revision) USING INDEX r:Revision(namespace, position)
WHERE r.namespace = $namespace AND r.position > $low AND r.position <= $high AND r.targetType = 'Claim'
  AND (r.erased OR r.reworded IS NOT NULL OR (r.after IS NOT NULL AND r.before IS NULL)
    OR 'SUPERSEDED' IN [r.before, r.truth])
WITH r ORDER BY r.namespace, r.position LIMIT $limit
MATCH (r)-[:REVISES]->(n)
WITH n, r.position AS place
{{embedded}}
ORDER BY place
