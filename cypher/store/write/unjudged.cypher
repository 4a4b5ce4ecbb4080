{{start_layers}}
  AND CASE n.recordType
    WHEN 'Claim' THEN n.disputed OR n.bearing IS NOT NULL
    WHEN 'Action' THEN n.status IN ['PROPOSED', 'APPROVED']
    WHEN 'Predicate' THEN n.singleValued
    ELSE NOT n.withdrawn
  END
RETURN {{record n}} AS record
