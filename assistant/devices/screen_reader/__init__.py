"""Speech and braille through the user's own screen reader."""
