// Words are also found by their parts, which claims list in `terms`. `migrations.py` gives older claims theirs.
CREATE FULLTEXT INDEX beliefgraph_claim_terms IF NOT EXISTS
FOR (n:Claim) ON EACH [n.layer, n.text, n.subject, n.regarding, n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};

DROP INDEX beliefgraph_claim_words IF EXISTS;
