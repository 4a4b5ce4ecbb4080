"""The commands that learn from outcomes."""
