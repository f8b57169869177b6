"""From camera frames to the picture that a question is about."""
