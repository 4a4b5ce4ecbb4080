{{unfinished}}
WITH n, coalesce(a.heldUntil, 0) AS held, coalesce(a.dueAt, n.recordedAt.epochMillis + $pause) AS due
WHERE due < timestamp() AND held < timestamp()
RETURN {{record n}} AS record, n.namespace AS namespace ORDER BY due LIMIT $limit
