"""Learning in the schema."""
