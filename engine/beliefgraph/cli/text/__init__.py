"""The commands that hand over text, and mend its embeddings."""
