// Keeps the n that a list's filter allows. $fixed and $state map properties to their allowed values.
WITH n WHERE n.seq <= $seq AND n.recordType IN $types
  AND all(name IN keys($fixed) WHERE n[name] IN $fixed[name])
  AND ($prefix IS NULL OR n.name STARTS WITH $prefix)
  AND ($containing IS NULL OR coalesce(n.access, '') <> 'BLOCKED' AND any(
    part IN [n.text, n.name, CASE WHEN n:Claim THEN n.id END] WHERE toLower(part) CONTAINS toLower($containing)))
  AND ($sources IS NULL OR n.sourceId IN $sources OR EXISTS {
    (n)<-[:SUPPORTS|CONTRADICTS]-(piece:Evidence) WHERE piece.sourceId IN $sources AND piece.seq <= $seq })
  AND ($author IS NULL OR EXISTS {
    (n)<-[:SUPPORTS|CONTRADICTS|WARRANTS]-(word) WHERE word.author = $author AND word.seq <= $seq })
  AND {{shown n}}
{{state}}
WITH n, s WHERE all(name IN keys($state) WHERE coalesce(s[name], $blank[name]) IN $state[name])
