MATCH (n:Claim) WHERE n.terms IS NULL AND n.text IS NOT NULL
RETURN n.namespace, n.id, n.text
