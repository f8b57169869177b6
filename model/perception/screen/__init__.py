"""Reads a program's window from its pixels alone: its words, its controls, and what changes."""
