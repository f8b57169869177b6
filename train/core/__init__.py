"""What all of training shares: presets, saved state, and the commands' manners."""
