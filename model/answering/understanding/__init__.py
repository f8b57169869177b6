"""From what the user said to a request for each question."""
