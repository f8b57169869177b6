"""From labelled photos and rendered scenes to batches."""
