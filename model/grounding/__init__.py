"""Checks every reply against the text that was read. See docs/grounding.md for the rules."""
