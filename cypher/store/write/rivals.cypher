// Once one value of a key is in a slot, all are.
UNWIND $keys AS key
CALL (key) {
  MATCH (first:Claim {namespace: $namespace, slotKey: key}) RETURN first LIMIT 1
}
CALL (key, first) {
  UNWIND CASE WHEN first.slot IS NULL THEN [key] ELSE [] END AS lone
  MATCH (n:Claim {namespace: $namespace, slotKey: lone})
  RETURN n
UNION ALL
  MATCH (slot:Record {namespace: $namespace, id: first.slot})
  UNWIND [first, slot] AS n
  RETURN n
}
RETURN {{record n}} AS record
