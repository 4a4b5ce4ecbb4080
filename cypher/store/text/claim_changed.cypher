MATCH (r:Revision) USING INDEX r:Revision(namespace, position)
WHERE r.namespace = $namespace AND r.position > $low AND r.targetType = 'Claim'
MATCH (r)-[:REVISES]->(n) WHERE n.layer IN $layers
RETURN n.id LIMIT 1
