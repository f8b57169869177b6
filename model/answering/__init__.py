"""From a view and a question to a reply. Start at `pipeline.py`, which is the one way through."""

from model.answering.pages.document import page_text, read_all
from model.answering.turn import MAX_QUESTION_LENGTH, View, answer, describe

__all__ = ["MAX_QUESTION_LENGTH", "View", "answer", "describe", "page_text", "read_all"]
