// One server wins. The next time is set first, so that a text which kills its server backs off too.
{{attempt}}
WITH a WHERE coalesce(a.dueAt, 0) < timestamp()
SET a.tries = coalesce(a.tries, 0) + 1
WITH a, $pause * 2.0 ^ a.tries AS pause
SET a.dueAt = timestamp() + CASE WHEN pause < $longest THEN toInteger(pause) ELSE $longest END
RETURN a.tries
