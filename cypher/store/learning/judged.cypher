// The claims that may have a verdict on a sighting: a retraction, a refutation, or a settling vote beside
// other evidence.
{{start_layers}}
WITH n WHERE n.seq <= $seq AND (n.retraction IS NOT NULL OR n.refutedBy IS NOT NULL OR (
  COUNT { (n)<-[:SUPPORTS|CONTRADICTS]-() } > 1
  AND EXISTS { (n)<-[:SUPPORTS|CONTRADICTS]-(vote:Evidence) WHERE vote.quality IN $settling }))
RETURN n.id AS id
