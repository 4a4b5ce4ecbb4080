// What belongs to no namespace, such as keys.
{{lasting}}
WHERE n.namespace IS NULL
RETURN labels(n), properties(n)
