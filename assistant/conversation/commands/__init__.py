"""Every command, each declared once, beside what it does."""

from assistant.conversation.commands import looking, program, reading, screen, speaking
from assistant.conversation.declaring import Command

COMMANDS = {
    one.name: one
    for module in (looking, speaking, reading, screen, program)
    for one in vars(module).values()
    if isinstance(one, Command)
}
EXPECTED_WORDS = tuple(one.primes for one in COMMANDS.values() if one.primes)
