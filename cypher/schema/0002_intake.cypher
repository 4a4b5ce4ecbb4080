// Which server has an observation's extraction in hand, and when a failed one is tried again.
CREATE CONSTRAINT beliefgraph_attempt IF NOT EXISTS FOR (n:Attempt) REQUIRE (n.namespace, n.observation) IS UNIQUE;

// Finds what is left to extract, in every namespace at once.
CREATE INDEX beliefgraph_observation_extraction IF NOT EXISTS FOR (n:Observation) ON (n.extraction);
