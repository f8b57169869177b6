"""Builds a Scene from a picture: the text first, and the slower parts on request."""
