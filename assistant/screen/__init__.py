"""Uses another program's window for the user: tells of it, presses in it, and watches it."""
