"""What is built on the kernel, a folder each. `feature.py` in a folder is all that the server knows of it."""
