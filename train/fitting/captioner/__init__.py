"""Trains the captioner, on the product's task or the papers'."""
