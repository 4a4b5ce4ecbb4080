// Only erased events have the property.
CREATE INDEX beliefgraph_event_tombstone IF NOT EXISTS FOR (n:TranscriptEvent) ON (n.namespace, n.tombstone);
