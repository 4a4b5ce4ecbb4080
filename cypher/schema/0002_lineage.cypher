// Finds the first sighting of a page, or of a long excerpt. Later ones carry no mark, and cost these nothing.
CREATE INDEX beliefgraph_evidence_page IF NOT EXISTS FOR (n:Evidence) ON (n.namespace, n.pageMark);
CREATE INDEX beliefgraph_evidence_excerpt IF NOT EXISTS FOR (n:Evidence) ON (n.namespace, n.excerptMark);
