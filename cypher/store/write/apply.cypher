// Stores batches of commits, in order. Edges name their ends by place: from 0 up among a batch's new nodes, and
// from -1 down among its existing ones, so that no node is looked up twice. What many rows have alike is `shared`.
// A batch is never put in a variable: Neo4j would count its memory once for every row.
UNWIND range(0, size($batches) - 1) AS b
WITH b, $batches[b].seq AS seq, datetime($batches[b].now) AS now
CALL (b, seq, now) {
  CALL (b) {
    UNWIND range(0, size($batches[b].existing) - 1) AS place
    MATCH (n:Record {namespace: $namespace, id: $batches[b].existing[place]})
    WITH n ORDER BY place DESC
    RETURN collect(n) AS existing
  }
  CALL (b, seq) {
    UNWIND $batches[b].closed AS row
    MATCH (r:Revision {namespace: $namespace, target: row[0], seq: row[1]})
    USING INDEX r:Revision(namespace, target, seq)
    SET r.until = seq
  }
  CALL (b, existing) {
    UNWIND $batches[b].updates AS row
    WITH existing[row[0]] AS n, row
    SET n += $batches[b].shared[row[1]]
  }
  CALL (b, now) {
    UNWIND $batches[b].nodes AS row
    CREATE (n:$(row[0]))
    // In one step, since each looks for the indexes that it touches.
    WITH n, row[1] AS properties, row[2] AS times
    SET n = properties {.*, namespace: $namespace, recordedAt: now}
    FOREACH (name IN times | SET n[name] = datetime(properties[name]))
    RETURN collect(n) AS made
  }
  WITH made + existing AS nodes, size(existing) AS found
  CALL (b, nodes) {
    UNWIND $batches[b].edges AS row
    WITH nodes[row[0]] AS start, row[1] AS type, nodes[row[2]] AS end
    CREATE (start)-[:$(type)]->(end)
  }
  CALL (b, now, nodes) {
    UNWIND $batches[b].revisions AS row
    WITH $batches[b].shared[row[0]] AS common, nodes[row[1]] AS target, nodes[row[2]] AS cause, row
    CREATE (r:Revision)-[:REVISES]->(target)
    SET r = common {.*, id: row[3], position: row[4], target: row[5], cause: row[6], recency: row[7],
      namespace: $namespace, recordedAt: now}
    WITH r, cause WHERE cause IS NOT NULL
    CREATE (r)-[:CAUSED_BY]->(cause)
  }
  // A Census is a layer's count of beliefs by tier and sensitivity, at one commit.
  CALL (b, seq) {
    UNWIND $batches[b].layers AS row
    MERGE (layer:Layer {key: row.key})
    ON CREATE SET layer.namespace = $namespace, layer.agent = row.agent, layer.thread = row.thread,
      layer.user = row.user, layer.seq = seq, layer.counts = [change IN row.changes | 0]
    WITH layer, row WHERE any(change IN row.changes WHERE change <> 0)
    SET layer.counts = [at IN range(0, size(row.changes) - 1) | layer.counts[at] + row.changes[at]]
    CREATE (:Census {namespace: $namespace, layer: row.key, seq: seq, counts: layer.counts})
  }
  RETURN found
}
WITH sum(found) AS found
MATCH (namespace:Namespace {name: $namespace})
SET namespace += $head
RETURN found
