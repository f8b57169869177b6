"""The data that every stage shares, and small tools for it. Nothing here loads a model."""
