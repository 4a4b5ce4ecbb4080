// The most recent of each tier, and of those the first $limit in the order of $tiers.
UNWIND range(0, size($tiers) - 1) AS place UNWIND $layers AS layer
CALL (place, layer) {
  MATCH (n:Record) USING INDEX n:Record(layer, tier, recency)
  WHERE n.layer = layer AND n.tier = $tiers[place] AND n.recency >= 0 AND {{visible n}}
  RETURN n ORDER BY n.layer DESC, n.tier DESC, n.recency DESC LIMIT $limit
}
WITH place, n ORDER BY n.recency DESC, n.position DESC
WITH place, collect(n) AS shelf ORDER BY place
UNWIND shelf[..$limits[place]] AS n
WITH n LIMIT $limit
// One row, since the driver spends more on each row than on its content.
WITH collect([{{record n}}, null]) AS found
// The head is read after them, and tells whether a commit landed meanwhile.
{{head}}, found, {{census}} AS census, {{crossings_past}} AS crossings
