// The same at $seq, each with its state. Whoever may not see one is still told that the wider claim is disputed.
COLLECT {
  UNWIND $crossed AS layer
  MATCH (s:Revision) USING INDEX s:Revision(layer, tier, recency)
  WHERE s.layer = layer AND s.tier = 'CROSSING' AND s.recency >= 0
    AND CASE WHEN s.until <= $seq THEN false ELSE s.seq <= $seq END
  MATCH (s)-[:REVISES]->(n)
  RETURN [{{record n}}, {{record s}}]
}
