"""From the camera's frames to events, and to the picture that a question is about."""
