// The index streams its best hits first, so the filter runs before the cut.
UNWIND $queries AS query
CALL (query) {
  CALL db.index.fulltext.queryNodes('beliefgraph_claim_search', query) YIELD node AS n
  WITH n WHERE n.namespace = $namespace
  {{matching}}
  RETURN n, s LIMIT $limit
}
WITH DISTINCT n, s
{{listed}}
