MATCH (a:Attempt) WHERE coalesce(a.heldUntil, 0) < timestamp() AND NOT EXISTS {
  (n:Record {namespace: a.namespace, id: a.observation})
  WHERE n.extraction <> 'EXTRACTED' AND NOT n.withdrawn AND NOT n.erased
}
DELETE a
