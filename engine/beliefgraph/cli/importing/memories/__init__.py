"""What other memory layers have stored: each reader gives `Memory` values, and `storing` does the rest."""
