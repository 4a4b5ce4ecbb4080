"""Just enough English to compare short statements: words, quantities and clauses. No model is involved."""
