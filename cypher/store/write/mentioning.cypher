// The records whose text has $word, which is in lower case.
{{start_layers}}
WITH n WHERE toLower(n.text) CONTAINS $word
RETURN {{record n}} AS record
