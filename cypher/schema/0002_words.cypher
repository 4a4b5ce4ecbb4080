// Words are also found by their parts, which new claims list in `terms`. Older ones are cut at the usual joints.
MATCH (n:Claim) WHERE n.terms IS NULL AND n.text =~ '(?s).*\\p{Alpha}[_./:@]+\\p{Alnum}.*'
CALL (n) {
  SET n.terms = reduce(words = toLower(n.text), joint IN ['_', '.', '/', ':', '@'] | replace(words, joint, ' '))
} IN TRANSACTIONS OF 5000 ROWS;

CREATE FULLTEXT INDEX beliefgraph_claim_terms IF NOT EXISTS
FOR (n:Claim) ON EACH [n.layer, n.text, n.subject, n.regarding, n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};
