// A replaced value that no slice shows is marked, so that a search can pass over thousands of them in the index.
// Not beside an older release's staged commit, which might bring one back and leave the mark.
MATCH (c:Claim) WHERE c.truth = 'SUPERSEDED' AND c.tier IS NULL AND c.bygone IS NULL
  AND NOT c.namespace IN COLLECT { MATCH (stage:Stage) RETURN stage.namespace }
CALL (c) {
  SET c.bygone = 'yes'
} IN TRANSACTIONS OF 5000 ROWS;

// Words are also found by their parts, which claims list in `terms`. `migrations.py` gives older claims theirs.
CREATE FULLTEXT INDEX beliefgraph_claim_search IF NOT EXISTS
FOR (n:Claim) ON EACH [n.layer, n.text, n.subject, n.regarding, n.terms, n.bygone]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};

DROP INDEX beliefgraph_claim_words IF EXISTS;
DROP INDEX beliefgraph_claim_terms IF EXISTS;
