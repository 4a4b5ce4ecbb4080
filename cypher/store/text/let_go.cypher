// One that was tried in the background stays, for its back-off.
MATCH (a:Attempt {namespace: $namespace, observation: $id})
SET a.locks = a.locks + 1
WITH a WHERE a.holder = $holder
REMOVE a.holder, a.heldUntil
WITH a WHERE a.dueAt IS NULL
DELETE a
