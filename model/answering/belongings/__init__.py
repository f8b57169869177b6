"""Things that the user has named, and that are known again by their print and their looks."""
