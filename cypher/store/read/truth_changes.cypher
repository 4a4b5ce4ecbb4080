// The revisions that changed a claim's truth, in each of several ranges of positions.
UNWIND $ranges AS span
MATCH (r:Revision) USING INDEX r:Revision(namespace, position)
WHERE r.namespace = $namespace AND r.position >= span[0] AND r.position <= span[1] AND r.after IS NOT NULL
RETURN {{record r}} AS revision
