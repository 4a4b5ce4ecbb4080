// The same at a past commit. A revision that put a record on a shelf is closed by `until` when the next comes.
UNWIND range(0, size($tiers) - 1) AS place UNWIND $layers AS layer
CALL (place, layer) {
  MATCH (s:Revision) USING INDEX s:Revision(layer, tier, recency)
  WHERE s.layer = layer AND s.tier = $tiers[place] AND s.recency <= $last
    AND CASE WHEN s.until <= $seq THEN false ELSE s.seq <= $seq END
  WITH s ORDER BY s.layer DESC, s.tier DESC, s.recency DESC
  MATCH (s)-[:REVISES]->(n) WHERE n.access IS NULL AND {{visible n}}
  RETURN n, s LIMIT $limit
}
WITH place, n, s ORDER BY s.recency DESC, n.position DESC
WITH place, collect([n, s]) AS shelf ORDER BY place
UNWIND shelf[..$limits[place]] AS pair
WITH pair[0] AS n, pair[1] AS s LIMIT $limit
WITH collect([{{record n}}, {{record s}}]) AS found
RETURN found, {{census}} AS census, {{crossings_past}} AS crossings
