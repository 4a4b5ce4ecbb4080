// Cypher has no lock statement. Writing a property first takes the lock until the transaction ends, and the
// reads below then see the previous commit whole. Setting null would not do: it locks nothing while no node
// has ever had that property.
MERGE (namespace:Namespace {name: $namespace})
SET namespace.locks = coalesce(namespace.locks, 0) + 1
WITH namespace
CALL () {
  UNWIND $ids AS id MATCH (n:Record {namespace: $namespace, id: id}) RETURN collect({{record n}}) AS named
}
CALL () {
  UNWIND $identities AS identity MATCH (n:Claim {namespace: $namespace, identity: identity})
  RETURN collect({{record n}}) AS same
}
CALL () {
  // A restored file can give a receipt any request.
  UNWIND $requests AS request MATCH (receipt:Receipt {request: request}) WHERE receipt.namespace = $namespace
  RETURN collect(receipt {.request, .seq, .input, .beliefs, .record, .echoes, .actions, changed: receipt:Commit})
    AS receipts
}
OPTIONAL MATCH (format:Format {product: 'beliefgraph'})
RETURN {{record namespace}} AS head, named + same + {{crossings_live}} AS records, receipts,
  format.version AS format,
  [id IN $keys WHERE NOT EXISTS { (key:Key {id: id}) WHERE key.revokedAt IS NULL }] AS revoked
