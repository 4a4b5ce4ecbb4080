// Where guidance starts. Each branch reads an index newest first and stops at its limit, but for the last,
// which reads the namespace's goals and gaps.
CALL () {
  UNWIND $tiers AS tier
  CALL (tier) {
    UNWIND $layers AS layer
    CALL (layer, tier) {
      MATCH (n:Record) USING INDEX n:Record(layer, tier, recency)
      WHERE n.layer = layer AND n.tier = tier AND n.recency >= 0 AND {{visible n}}
      RETURN n ORDER BY n.layer DESC, n.tier DESC, n.recency DESC LIMIT $most
    }
    RETURN n ORDER BY n.recency DESC, n.position DESC LIMIT $most
  }
  RETURN n
UNION
  UNWIND $layers AS layer
  CALL (layer) {
    MATCH (n:Record) USING INDEX n:Record(layer, recordType, position)
    WHERE n.layer = layer AND n.recordType = 'Decision' AND n.position <= $last AND {{visible n}}
    RETURN n ORDER BY n.layer DESC, n.recordType DESC, n.position DESC LIMIT $decisions
  }
  RETURN n ORDER BY n.position DESC LIMIT $decisions
UNION
  UNWIND $layers AS layer
  CALL (layer) {
    MATCH (n:Conflict) USING INDEX n:Conflict(layer, open, position)
    WHERE n.layer = layer AND n.open = true AND n.position <= $last AND {{visible n}}
    RETURN n ORDER BY n.layer DESC, n.open DESC, n.position DESC LIMIT $most
  }
  RETURN n ORDER BY n.position DESC LIMIT $most
UNION
  UNWIND $layers AS layer UNWIND ['WEAK', 'SETTLING'] AS class
  CALL (layer, class) {
    MATCH (n:Claim) USING INDEX n:Claim(layer, retraction, revisedSeq)
    WHERE n.layer = layer AND n.retraction = class AND n.revisedSeq >= 0 AND {{visible n}}
    RETURN n ORDER BY n.layer DESC, n.retraction DESC, n.revisedSeq DESC LIMIT $most
  }
  RETURN n ORDER BY n.revisedSeq DESC, n.position DESC LIMIT $most
UNION
  UNWIND [['goal', false], ['gap', false], ['gap', true]] AS wanted
  CALL (wanted) {
    MATCH (n:Claim) USING INDEX n:Claim(namespace, type)
    WHERE n.namespace = $namespace AND n.type = wanted[0] AND n.layer IN $layers AND n.holds
      AND CASE WHEN wanted[1] THEN n.closed ELSE n.tier IS NOT NULL END AND {{visible n}}
    RETURN n ORDER BY n.position DESC LIMIT $most
  }
  RETURN n
}
WITH n WHERE n.seq <= $seq
{{state}}
RETURN {{record n}} AS record, CASE WHEN s <> n THEN {{record s}} END AS state
