"""A prepared data set of captions and questions: its format, and training on it."""
