// Finds what another model embedded, in every namespace at once.
CREATE INDEX beliefgraph_embedding_model IF NOT EXISTS FOR (n:Embedding) ON (n.model);
