UNWIND $spans AS span
MATCH (r:Revision) USING INDEX r:Revision(namespace, position)
WHERE r.namespace = $namespace AND r.position > span[1] AND r.position <= span[2] {{revision_shown}}
RETURN span[0] AS seq, count(r) AS count
