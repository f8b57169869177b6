"""From microphone samples to what the user said."""
