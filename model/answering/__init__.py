"""From a Scene and a question to a reply: understand, propose, verify, select, render."""

from model.answering.document import page_text, read_all
from model.answering.turn import MAX_QUESTION_LENGTH, answer, describe

__all__ = ["MAX_QUESTION_LENGTH", "answer", "describe", "page_text", "read_all"]
