"""The conversation: a state machine from events to actions, with no input or output of its own."""
