"""Presses named controls in varied dialogs, under Xvfb: python -m bench.screen

Each dialog is a real program's, in Qt, GTK or Tk, and reports what was really pressed.
"""

import argparse
import os
import tomllib
from collections import Counter
from contextlib import closing
from itertools import product
from pathlib import Path
from random import Random

from PIL import Image

from assistant.core.messages import Press
from assistant.devices.desktop.screen import Screen
from assistant.screen.looking import front_shot, look_at
from assistant.screen.pressing import Presser
from model.core.errors import never_cancelled
from model.core.words import squashed, tokens
from model.perception.ocr.engines import RapidEngine
from tests.support.desktop import Desktop
from tests.support.dialogs import Dialogs

PROGRAMS = {
    "tuning": [("qt", 1), ("gtk", 1), ("qt", 1.5)],
    "measuring": [("qt", 1), ("gtk", 1), ("tk", 1), ("tk", 1), ("qt", 1.25), ("gtk", 2)],
}


def invented(rng, words, toolkit):
    def some(name, *counts):
        return rng.sample(words[name], rng.choice(counts))

    def greyed():
        return rng.random() < 0.15

    ticks, kind = some("ticks", 0, 2, 3), rng.choice(("tick box", "option"))
    first = rng.randrange(3)
    controls = [
        (kind, name, n == first if kind == "option" else rng.random() < 0.5, greyed())
        for n, name in enumerate(ticks)
    ]
    controls += [("link", name, False, False) for name in some("links", 0, 0, 1)]
    names = some("buttons", 1, 2, 3, 4)
    controls += [("button", name, n == 0, n > 0 and greyed()) for n, name in enumerate(names)]
    rows, menus = some("rows", 0, 0, 0, 3), some("menus", 0, 0, 0, 3) * (toolkit != "tk")
    return {
        "message": rng.choice(words["messages"]),
        "controls": controls,
        "rows": rows,
        "row": rng.randrange(3),
        "menus": {name: ["First", "Second"] for name in menus},
        "then": dict.fromkeys((*ticks, *names, *rows, *words["links"]), "Done."),
        "style": rng.choice(("usual", "classic", "flat")),
        "dark": rng.random() < 0.5,
        "font": rng.choice(words["fonts"]),
        "size": rng.choice((8, 9, 10, 11, 13)),
        "at": (rng.randrange(20, 200), rng.randrange(40, 100)),
    }


def listed(spec, look, counts, misses):
    """How well "what buttons are there?" would have told of it."""
    truth = [*spec["controls"], *(("item", x, False, False) for x in spec["menus"])]
    truth += [("item", x, n == spec["row"], False) for n, x in enumerate(spec["rows"])]
    seen = {squashed(x.text): x for x in look.items if x.is_control}
    for kind, name, chosen, greyed in truth:
        item = seen.pop(squashed(name), None)
        right = item and item.greyed == greyed and (kind == "button" or item.chosen == chosen)
        counts.update(
            {"controls": 1, "listed": bool(item), "listed in the right state": bool(right)}
        )
        if misses and not (right and item.kind == kind):
            print("  ", kind, name, chosen, greyed, "was seen as", item)
    counts["other print listed as a control"] += len(seen)
    if misses and seen:
        print("   also listed:", *seen.values())


def press_one(rng, spec, dialogs, screen, engine, counts, misses):
    look = look_at(front_shot(screen), engine, never_cancelled)
    listed(spec, look, counts, misses)
    able = [name for _, name, _, greyed in spec["controls"] if not greyed]
    name = rng.choice([*able, *spec["rows"], *spec["menus"]])
    order = Press("press", " ".join(tokens(name.replace("&", "and"))), sure=True)
    outcome = Presser(engine, lambda _: None).press(screen, order, look, never_cancelled)
    pressed = set(dialogs.pressed())
    result = "pressed" if pressed == {name} else "asked first" if outcome.offer else "not pressed"
    counts.update(["dialogs", "another was pressed" if pressed - {name} else result])
    if misses and result != "pressed":
        print("  ", name, "gave", pressed, outcome.text)
    return look


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--tuning", type=Path, metavar="FOLDER", help="tell of misses, and keep pictures"
    )
    parser.add_argument("--each", type=int, default=10, help="dialogs for each program")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args(arguments)
    kind, counts = "tuning" if given.tuning else "measuring", Counter()
    words = tomllib.loads(Path(__file__).with_name("dialogs.toml").read_text())[kind]
    engine, rng = RapidEngine(), Random(f"{kind} {given.seed}")
    with closing(Desktop("1920x1080")) as desktop:
        os.environ["DISPLAY"] = desktop.env["DISPLAY"]
        screen, dialogs = Screen(), None
        for (toolkit, scale), number in product(PROGRAMS[kind], range(given.each)):
            if not number:
                dialogs = Dialogs(desktop, toolkit, scale)
            dialogs.show(**(spec := invented(rng, words, toolkit)))
            if given.tuning:
                print(counts["dialogs"], toolkit, spec["style"], spec["dark"], spec["size"])
            look = press_one(rng, spec, dialogs, screen, engine, counts, bool(given.tuning))
            if given.tuning:
                Image.fromarray(look.shot.image).save(given.tuning / f"{counts['dialogs'] - 1}.png")
            if spec["menus"]:
                desktop.press("Escape")
            if number == given.each - 1:
                dialogs.close()
    for name in sorted({"another was pressed", *counts}):
        print(f"{name}: {counts[name]}")


if __name__ == "__main__":
    main()
