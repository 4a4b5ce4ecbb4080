"""Adapters for agent frameworks. Each module imports its own framework, and this one imports none."""

from beliefgraph.integrations.gate import action_for

__all__ = ["action_for"]
