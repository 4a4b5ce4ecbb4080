"""What every part shares: errors, vocabulary, limits, scopes, files and the way to a server."""
