// Says that a server uses this model, and gives the other models that servers have used of late.
MERGE (own:Embedder {model: $model})
SET own.seenAt = timestamp()
WITH DISTINCT 1 AS said
MATCH (other:Embedder) WHERE other.model <> $model AND other.seenAt > timestamp() - $seconds * 1000
RETURN DISTINCT other.model
