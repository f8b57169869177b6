"""Readers point at print. Each takes a `Query`, and returns unchecked `Candidate`s."""
