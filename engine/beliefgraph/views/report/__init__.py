"""The page that an auditor files on a decision or an action."""
