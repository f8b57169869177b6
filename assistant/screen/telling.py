"""Puts a window, its controls and what changed in it into words."""

from collections import Counter
from collections.abc import Sequence

from assistant.core import phrases
from assistant.devices.desktop.system import AppWindow
from assistant.screen.looking import WindowLook
from model.core.words import printable, squashed
from model.perception.screen.controls import Item

MOST_WORDS, MOST_CONTROLS, CLEAR = 60, 12, 0.85


def title_of(window: AppWindow) -> str:
    title = " ".join(printable(window.title).split()[:20])
    return f'"{title}"' if title else phrases.A_MENU if window.popup else phrases.UNTITLED


def state_of(item: Item) -> str:
    on, off = phrases.CONTROL_STATES.get(item.kind, ("", ""))
    states = (on if item.chosen else off, phrases.GREYED * (item.greyed and item.is_control))
    return ", ".join(filter(None, states))


def named(item: Item, with_kind: bool = False) -> str:
    kind = item.kind * (with_kind and item.is_control)
    doubt = phrases.UNCLEAR_PRINT * (item.confidence < CLEAR)
    return ", ".join(filter(None, (item.text, kind, state_of(item), doubt)))


def _quoted(items: Sequence[Item]) -> str:
    """Whole items, up to a length that can be listened to."""
    said: list[str] = []
    for item in items:
        if said and len(" ".join([*said, item.text]).split()) > MOST_WORDS:
            break
        said.append(named(item))
    text = " ".join(x if x[-1] in ".!?:;," else f"{x};" for x in said).rstrip(";")
    return in_quotes(text) + phrases.MORE_PRINT * (len(said) < len(items))


def in_quotes(text: str) -> str:
    """To end a sentence."""
    return f'"{text}"' + "." * (text[-1] not in ".!?")


def controls(items: Sequence[Item], most: int | None = None) -> str:
    """By kind. Each kind is cut short at `most`, and says so."""
    sentences = []
    for kind, (one, several) in phrases.CONTROL_KINDS.items():
        if names := [named(x) for x in items if x.kind == kind]:
            rest = (
                [phrases.AND_MORE.format(count=len(names) - most)] if most and names[most:] else []
            )
            sentences.append(f"{several if names[1:] else one}: {'; '.join(names[:most] + rest)}.")
    return " ".join(sentences)


def _with_caveat(look: WindowLook, *sentences: str) -> str:
    hidden = look.shot.covered or look.shot.area != look.shot.window.area
    return " ".join(filter(None, (*sentences, phrases.PARTLY_HIDDEN * hidden)))


def summary(look: WindowLook) -> str:
    window = look.shot.window
    message = [
        x for x in look.items if not x.is_control and squashed(x.text) != squashed(window.title)
    ]
    says = phrases.WINDOW_SAYS.format(text=_quoted(message)) if message else ""
    opening = phrases.IN_FRONT.format(title=title_of(window))
    return _with_caveat(look, opening, says, controls(look.items, MOST_CONTROLS))


def buttons(look: WindowLook) -> str:
    none = phrases.NO_BUTTONS.format(title=title_of(look.shot.window))
    words = phrases.OTHER_WORDS.format(text=_quoted(look.items)) if look.items else ""
    return _with_caveat(look, controls(look.items) or f"{none} {words}".strip())


def _only_in(items: list[Item], others: list[Item]) -> list[Item]:
    had, found = Counter(squashed(x.text) for x in others), []
    for item in items:
        had[squashed(item.text)] -= 1
        found += [item] * (had[squashed(item.text)] < 0)
    return found


def what_changed(before: WindowLook, after: WindowLook, closed: bool) -> str:
    """Empty if nothing did. `closed` is whether the earlier window has gone."""
    was, window = before.shot.window, after.shot.window
    if was.id != window.id:
        gone = phrases.WINDOW_CLOSED * (closed and not was.popup)
        return f"{gone} {summary(after)}".lstrip()
    new, gone_items = _only_in(after.items, before.items), _only_in(before.items, after.items)
    sentences = [phrases.NOW_CALLED.format(title=title_of(window))] * (was.title != window.title)
    if message := [x for x in new if not x.is_control]:
        sentences.append(phrases.NOW_SAYS.format(text=_quoted(message)))
    sentences.append(controls(new, MOST_CONTROLS))
    for item in after.items:
        old = next(
            (x for x in before.items if x.text == item.text and x.place.holds(item.place)), item
        )
        chosen = item.chosen != old.chosen and item.kind != "button"  # the pointer lights that up
        if item.is_control and (item.greyed != old.greyed or (chosen and state_of(item))):
            state = state_of(item) or phrases.AVAILABLE
            sentences.append(phrases.NOW_IS.format(name=item.text, state=state))
    if gone_items and not new:
        sentences.append(phrases.NOW_GONE.format(text=_quoted(gone_items)))
    return " ".join(filter(None, sentences))


def told_apart(look: WindowLook, choices: Sequence[Item]) -> list[str]:
    """Each by its kind, and where names are alike by the print beside it or above it."""

    def where(item: Item) -> str:
        others = [x for x in look.items if x not in choices]
        level = [
            x for x in others if abs(x.place.centre[1] - item.place.centre[1]) < item.place.height
        ]
        above = [x for x in others if x.place.bottom <= item.place.top]
        near = min(
            level,
            key=lambda x: (x.kind == "button", x.place.left),  # a row starts with its name
            default=above[-1] if above else None,
        )
        if near is None:
            return phrases.AT_THE_TOP
        return (phrases.BESIDE if level else phrases.UNDER).format(
            text=" ".join(near.text.split()[:8])
        )

    alike = Counter(squashed(x.text) for x in choices)
    return [
        named(x, with_kind=True) + (f", {where(x)}" if alike[squashed(x.text)] > 1 else "")
        for x in choices
    ]
