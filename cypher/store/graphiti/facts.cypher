// Runs on Graphiti's database, not ours. Each fact comes with the opening of the first episode that stated it.
MATCH (subject:Entity)-[edge:RELATES_TO]->(:Entity)
WHERE edge.fact IS NOT NULL AND ($group IS NULL OR edge.group_id = $group)
OPTIONAL MATCH (episode:Episodic {uuid: head(edge.episodes)})
RETURN edge.uuid AS uuid, edge.group_id AS group, edge.fact AS fact, subject.name AS subject,
       toString(coalesce(edge.valid_at, edge.reference_time, episode.valid_at, edge.created_at)) AS since,
       toString(coalesce(edge.invalid_at, edge.expired_at)) AS until,
       left(episode.content, $excerpt) AS excerpt
ORDER BY edge.created_at, uuid
