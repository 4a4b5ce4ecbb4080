// A row if the last thing that anybody did was to erase the space, and with it every layer.
MATCH (commit:Commit) WHERE commit.namespace = $namespace AND commit.seq > 0 AND commit.actor <> $server
WITH commit ORDER BY commit.namespace DESC, commit.seq DESC LIMIT 1
WITH commit WHERE commit.operation = 'eraseLayer' AND EXISTS {
  MATCH (n:Record {layer: $space}) WHERE n.recordType IS NOT NULL AND n.position IS NOT NULL AND n.erased
  MATCH (n)<-[:REVISES]-(:Revision {seq: commit.seq, event: 'erased'})
} AND NOT EXISTS {
  MATCH (n:Record) WHERE n.namespace = $namespace AND n.id IS NOT NULL AND NOT n.erased
    AND (n:Claim OR n:Observation OR n:Source OR n:Decision OR n:Action)
}
RETURN commit.seq
