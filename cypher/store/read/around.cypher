// What was said just before and after each anchor, in its own layer: claims, and the ends of their turns.
UNWIND $anchors AS anchor UNWIND ['Claim', 'Observation'] AS recordType
CALL (anchor, recordType) {
  MATCH (n:Record) USING INDEX n:Record(layer, recordType, position)
  WHERE n.layer = anchor.layer AND n.recordType = recordType AND n.position < anchor.position
  RETURN n ORDER BY n.layer DESC, n.recordType DESC, n.position DESC LIMIT 3
  UNION
  MATCH (n:Record) USING INDEX n:Record(layer, recordType, position)
  WHERE n.layer = anchor.layer AND n.recordType = recordType AND n.position > anchor.position
  RETURN n ORDER BY n.layer, n.recordType, n.position LIMIT 6
}
WITH DISTINCT n WHERE n.seq <= $seq AND {{visible n}}
{{past_state}}
RETURN
  collect(CASE WHEN n:Claim THEN [{{record n}}, {{record s}}] END) AS claims,
  collect(CASE WHEN n:Observation THEN [s.extractedSeq, n.position, right(n.text, 300)] END) AS turns
