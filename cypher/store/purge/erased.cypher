// A row if the last thing that anybody did was to erase the space, and with it every layer.
MATCH (commit:Commit) WHERE commit.namespace = $namespace AND commit.seq > 0 AND commit.actor <> $server
WITH commit ORDER BY commit.namespace DESC, commit.seq DESC LIMIT 1
// Format 1 has one name for the erasure of any layer, so there only what it took can tell.
WITH commit WHERE commit.operation = 'eraseNamespace' OR (commit.operation = 'eraseLayer' AND EXISTS {
  MATCH (n:Record {layer: $space}) WHERE n.recordType IN ['Claim', 'Observation'] AND n.position IS NOT NULL
  MATCH (n)<-[:REVISES]-(:Revision {seq: commit.seq, event: 'erased'})
})
RETURN commit.seq
