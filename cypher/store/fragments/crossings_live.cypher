// The open disputes of the layers with wider claims.
COLLECT {
  UNWIND $crossed AS layer
  MATCH (n:Record) USING INDEX n:Record(layer, tier, recency)
  WHERE n.layer = layer AND n.tier = 'CROSSING' AND n.recency >= 0
  RETURN {{record n}}
}
