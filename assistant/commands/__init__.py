"""One module for each subcommand. Each `run` returns the exit status."""
