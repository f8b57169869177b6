"""The talk so far about one thing. Follow-ups, summing up and a leading model all read this."""

from dataclasses import dataclass, replace
from typing import NamedTuple

REMEMBERED = 12
"""Exchanges. That is enough to go through a recipe."""


class Exchange(NamedTuple):
    question: str
    reply: str = ""
    """As the user heard it. Empty if they did not wait for it."""


@dataclass(frozen=True)
class History:
    exchanges: tuple[Exchange, ...] = ()
    description: str = ""
    """The picture's opening description, if it has had a sure one."""

    @property
    def questions(self) -> tuple[str, ...]:
        return tuple(exchange.question for exchange in self.exchanges)

    def asking(self, question: str) -> "History":
        return replace(self, exchanges=(*self.exchanges, Exchange(question))[-REMEMBERED:])

    def answered(self, question: str, reply: str) -> "History":
        """No change unless that was the last question, as the talk may have begun afresh."""
        if self.questions[-1:] != (question,):
            return self
        return replace(self, exchanges=(*self.exchanges[:-1], Exchange(question, reply)))
