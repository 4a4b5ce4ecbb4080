UNWIND $rows AS row
MATCH (n:Claim) USING INDEX n:Claim(namespace, subject, predicate, holds)
WHERE n.namespace = $namespace AND n.subject = row.subject AND n.predicate = row.predicate AND n.holds = true
  AND n.layer <> row.own AND n.value IS NOT NULL AND (n.layer IN row.wider OR {{inside row}})
WITH DISTINCT n
RETURN {{record n}} AS record
