"""Fits each of our own models."""
