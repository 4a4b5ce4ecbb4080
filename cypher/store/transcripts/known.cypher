UNWIND $identities AS identity
MATCH (n:TranscriptEvent {namespace: $namespace, identity: identity})
USING INDEX n:TranscriptEvent(namespace, identity)
WHERE n.seq <= $seq
RETURN identity AS hash, n.transcript AS transcript, n.gist AS gist
UNION ALL
UNWIND $tombstones AS tombstone
MATCH (n:TranscriptEvent {namespace: $namespace, tombstone: tombstone})
USING INDEX n:TranscriptEvent(namespace, tombstone)
WHERE n.seq <= $seq
RETURN tombstone AS hash, n.transcript AS transcript, n.gist AS gist
