// Under the lock and only for the same words: a server that finished migrating first may have erased them.
UNWIND $rows AS row
MATCH (namespace:Namespace {name: row[0]})
SET namespace.locks = coalesce(namespace.locks, 0) + 1
WITH row
MATCH (n:Record {namespace: row[0], id: row[1]}) WHERE n.text = row[2] AND n.terms IS NULL
SET n.terms = row[3]
