"""Every write is a command: validated input that states the role it needs and applies itself to a draft."""
