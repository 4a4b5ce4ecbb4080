// Which server has an observation's extraction in hand, and when a failed one is tried again.
// No constraint: two servers that create the same one at once can wait for each other for minutes.
CREATE INDEX beliefgraph_attempt IF NOT EXISTS FOR (n:Attempt) ON (n.namespace, n.observation);

// Finds what is left to extract, in every namespace at once.
CREATE INDEX beliefgraph_observation_extraction IF NOT EXISTS FOR (n:Observation) ON (n.extraction);
