"""Skills propose claims. Each has a file, and `listed.py` has them all."""
