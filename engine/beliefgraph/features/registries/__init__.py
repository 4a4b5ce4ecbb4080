"""Registries as beliefs: named entries that a file or the ledger's commands keep editing."""
