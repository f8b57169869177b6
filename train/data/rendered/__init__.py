"""Invents things, lays them out, paints them, and simulates OCR."""
