"""The seconds of silence that end a turn. Its words decide which, and without them it is usual."""

AT_ONCE, BRIEF, USUAL, LONG = 0.2, 0.3, 0.8, 2.0
