"""Readers propose answers. Each takes a `Query`, and returns unchecked `Candidate`s."""

from model.answering.readers.query import Query, Read

__all__ = ["Query", "Read"]
