"""What every part of the app shares: settings, messages, its own sentences and the terminal."""
