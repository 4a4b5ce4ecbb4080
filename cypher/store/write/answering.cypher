// The claims after a position that carry some of an earlier turn's words.
{{start_layers}} AND n.position > $after AND n.regarding IS NOT NULL
RETURN {{record n}} AS record
