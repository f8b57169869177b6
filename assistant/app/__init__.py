"""The running app: its wiring, its worker thread and its start-up."""
