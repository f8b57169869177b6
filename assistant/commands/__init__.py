"""One module for each command. Its `run` takes an `Invocation`, and returns the exit status."""
