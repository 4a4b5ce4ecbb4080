// The other nodes serve a running server alone, or are made by the migrations.
MATCH (n:!Namespace&!Format&!Ticket&!Attempt&!Embedder)
