"""Finds, downloads, converts and places models."""
