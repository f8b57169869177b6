"""From lines of print to the layout tree, which every reader and quotation uses."""

from model.perception.layout.tree import layout_of

__all__ = ["layout_of"]
