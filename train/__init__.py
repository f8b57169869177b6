"""Data sets, training and evaluation for the captioner. Only its commands are public."""
