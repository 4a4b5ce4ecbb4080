// A slot lists only the values that can still matter. The others are found by this.
CREATE INDEX beliefgraph_claim_in_slot IF NOT EXISTS FOR (n:Claim) ON (n.namespace, n.slot);

// Finds the value that holds in each layer, among however many that no longer do.
CREATE INDEX beliefgraph_claim_held_value IF NOT EXISTS FOR (n:Claim) ON (n.namespace, n.subject, n.predicate, n.holds);

// Recalling an agent takes its conflicts too.
CREATE INDEX beliefgraph_conflict_author IF NOT EXISTS FOR (n:Conflict) ON (n.namespace, n.author);
