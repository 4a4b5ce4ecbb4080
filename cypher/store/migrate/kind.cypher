// One node tells whether a label is a kind of record.
MATCH (n:`LABEL`)
WITH n LIMIT 1
WHERE n:Record
RETURN n.recordType
