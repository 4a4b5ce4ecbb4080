// The same page of each of several commits' revisions. A span is [commit, low, high].
UNWIND $spans AS span
CALL (span) {
  MATCH (r:Revision) USING INDEX r:Revision(namespace, position)
  WHERE r.namespace = $namespace AND r.position > span[1] AND r.position <= span[2] {{revision_shown}}
  RETURN r ORDER BY r.namespace, r.position LIMIT $limit
}
RETURN {{record r}} AS revision
