"""Scenes of our own making: invented things, set in type, placed in a frame and then read."""
