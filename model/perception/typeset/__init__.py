"""Reads a page of a PDF from its own text, as far as the drawn page bears that out."""

from model.perception.typeset.page import TypesetReader

__all__ = ["TypesetReader"]
