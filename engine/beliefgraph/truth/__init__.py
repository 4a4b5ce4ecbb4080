"""Records and the rules of standing. Nothing here does I/O."""
