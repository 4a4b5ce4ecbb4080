CREATE (:Ticket {hash: $hash, sealed: $sealed, expiresAt: $expiresAt})
WITH 1 AS issued
MATCH (old:Ticket) WHERE old.expiresAt < $now
DELETE old
