// Each layer's index entries are already in order, so each search stops after one page.
UNWIND $layers AS layer UNWIND $types AS recordType
CALL (layer, recordType) {
  MATCH (n:Record) USING INDEX n:Record(layer, recordType, position)
  WHERE n.layer = layer AND n.recordType = recordType AND n.position > $low AND n.position < $high
  WITH n ORDER BY n.layer {{direction}}, n.recordType {{direction}}, n.position {{direction}}
  {{matching}}
  RETURN n, s LIMIT $limit
}
WITH n, s ORDER BY n.position {{direction}} LIMIT $limit
{{listed}}
