{{start_ids}}
WITH n, n.position AS place
{{embedded}}
