// Finds the messages of a conversation that are stored already.
CREATE INDEX beliefgraph_observation_message IF NOT EXISTS FOR (n:Observation) ON (n.namespace, n.messageDigest);

// From a trace to what was decided and done in it.
CREATE INDEX beliefgraph_decision_trace IF NOT EXISTS FOR (n:Decision) ON (n.namespace, n.traceId);
CREATE INDEX beliefgraph_action_trace IF NOT EXISTS FOR (n:Action) ON (n.namespace, n.traceId);
