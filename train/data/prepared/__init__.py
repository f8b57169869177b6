"""A prepared data set on disk, and its batches."""
