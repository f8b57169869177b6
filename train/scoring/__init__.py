"""The papers' metrics, and our results beside theirs."""
