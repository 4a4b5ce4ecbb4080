// One step of a cone.
{{start_ids}}
MATCH (n)<-[:{{dependence}}]-(dependant)
RETURN collect(DISTINCT dependant.id) AS ids
