"""Coding agents' logs and live hooks, as beliefs about their work."""
