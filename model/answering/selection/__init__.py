"""Verifies what the readers propose, and gives each claim its chance of being right."""
