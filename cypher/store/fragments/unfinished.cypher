// Observations that wait to be extracted, and that no server has in hand. A new one has had no time to say so.
MATCH (n:Observation) USING INDEX n:Observation(extraction)
WHERE n.extraction IN ['PENDING', 'FAILED'] AND NOT n.withdrawn AND NOT n.erased
  AND (n.extraction = 'FAILED' OR n.recordedAt.epochMillis + $pause < timestamp())
  AND ($names IS NULL OR n.namespace IN $names)
OPTIONAL MATCH (a:Attempt {namespace: n.namespace, observation: n.id})
WITH n, a WHERE n.extraction = 'FAILED' OR coalesce(a.heldUntil, 0) < timestamp()
