"""Trains the small weights in `engine/beliefgraph/features/text/weights/`."""
