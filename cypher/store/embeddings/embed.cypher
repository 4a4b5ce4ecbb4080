// Under the namespace's lock and only for the same words, so that no embedding outlives an erasure.
MATCH (namespace:Namespace {name: $namespace})
SET namespace.locks = coalesce(namespace.locks, 0) + 1
WITH namespace
UNWIND $rows AS row
MATCH (n:Record {namespace: $namespace, id: row.id}) WHERE n.text = row.text
MERGE (n)<-[:EMBEDS]-(e:Embedding)
SET e.namespace = $namespace, e.id = 'embedding_' + n.id, e.model = $model, e.vector = row.vector,
  e.rewordedSeq = coalesce(n.rewordedSeq, 0)
