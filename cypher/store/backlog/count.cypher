CALL () {
  {{unfinished}}
  RETURN n.namespace AS namespace, n.extraction AS kind
  UNION ALL
  {{stale}}
  RETURN n.namespace AS namespace, 'STALE' AS kind
}
RETURN namespace, count(CASE kind WHEN 'PENDING' THEN 1 END), count(CASE kind WHEN 'FAILED' THEN 1 END),
  count(CASE kind WHEN 'STALE' THEN 1 END)
ORDER BY namespace
