"""Builds the papers' data sets: downloads, pruned captions and questions."""
