"""Fits the small models that answering and perception ship with."""
