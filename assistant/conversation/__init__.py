"""The conversation: a state machine from events to actions, with no input or output of its own."""

from assistant.conversation.machine import Conversation, Status

__all__ = ["Conversation", "Status"]
