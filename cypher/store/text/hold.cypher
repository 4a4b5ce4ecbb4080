// By Neo4j's clock, which is the only one that all servers share.
{{attempt}}
WITH a WHERE a.holder = $holder OR coalesce(a.heldUntil, 0) < timestamp()
SET a.holder = $holder, a.heldUntil = timestamp() + $seconds * 1000
RETURN a.holder
