"""Understands what was asked: how many questions, and what each one wants."""
