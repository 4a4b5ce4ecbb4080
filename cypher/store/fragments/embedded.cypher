// An embedding of words that have since been replaced is as good as none.
OPTIONAL MATCH (n)<-[:EMBEDS]-(e:Embedding) WHERE e.rewordedSeq = coalesce(n.rewordedSeq, 0)
RETURN n.id AS id, place, n.layer AS layer, n.sensitivity AS sensitivity, n.subject AS subject,
  n.predicate IS NOT NULL AS structured, coalesce(n.provisional, false) AS provisional, n.erased AS erased,
  e.model AS model, CASE WHEN e.model = $model THEN e.vector END AS vector,
  CASE WHEN $texts AND (e IS NULL OR e.model <> $model) THEN n.text END AS text,
  CASE WHEN n.bygone IS NULL THEN 0 ELSE n.revisedSeq END AS bygoneSeq,
  coalesce(n.predicate IS NOT NULL AND size(n.text) > 200, false) AS bulky
