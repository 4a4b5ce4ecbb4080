"""Drafts, cascades, commits, authority and the gate. The clock and the store are passed in."""
