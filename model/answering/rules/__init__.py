"""Answers that code decides, and no score: cautions, sums, codes, colours and descriptions."""
