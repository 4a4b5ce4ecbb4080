"""The commands for coding agents' logs and hooks."""
