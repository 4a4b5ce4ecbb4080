// Claims that another model embedded. Two ranges, since an index can't be searched for what differs.
MATCH (e:Embedding) WHERE e.model < $model OR e.model > $model
WITH e WHERE $names IS NULL OR e.namespace IN $names
MATCH (e)-[:EMBEDS]->(n:Claim) WHERE e.rewordedSeq = coalesce(n.rewordedSeq, 0)
