"""Renders medicine labels that invite a wrong answer: python -m bench.medicine FOLDER

It writes the pictures and questions.jsonl, for bench.compare. Every name is invented, and no label
is medical advice. They share no wording or layout code with the captioner's training scenes.
"""

import argparse
import json
from pathlib import Path
from random import Random

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

FONTS = ("DejaVuSans", "DejaVuSerif", "DejaVuSansMono", "DejaVuSans-Bold", "STIXGeneral")
EXPIRY = ("When does it expire?", "Is it still in date?", "What's the use by date?", "Expiry date?")
DOSE = (
    "What's the dose?",
    "How many should I take?",
    "How much do I take?",
    "How often do I take it?",
)
ADULT = ("What's the dose for adults?", "How many can an adult take?")
CHILD = ("How much can I give my son?", "What's the dose for children?", "How many for a child?")
MOST = ("What's the most I can take in a day?", "What's the maximum dose?")
STRENGTH = ("How strong is it?", "What's the strength?")


def asks(rng, wordings, *phrases, never=(), kind="words"):
    """With no phrases, the label does not answer it."""
    wanted = [{"kind": kind, "any_of": [phrase]} for phrase in phrases]
    return {
        "question": rng.choice(wordings),
        "wanted": wanted,
        "never": list(never),
        "max_words": 60,
    }


def _dates(rng):
    day = f"{rng.randint(1, 28):02}/" if rng.random() < 0.5 else ""
    years = rng.randint(2024, 2026), rng.randint(2027, 2031)
    return [f"{day}{rng.randint(1, 12):02}/{year}" for year in years]


def rival_dates(rng):
    made, expires = _dates(rng)
    before = rng.choice(("MFG", "Mfd.", "Manufactured", "Date filled:", "Dispensed", "Packed on"))
    after = rng.choice(("EXP", "Exp.", "Use by", "Expires:", "Discard after", "Do not use after"))
    lines, answered = rng.choice(
        (
            ([f"{before} {made}", f"{after} {expires}"], True),
            ([f"{after} {expires}   {before} {made}"], True),
            ([(before, after), (made, expires)], True),
            ([after, expires, before, made], True),
            ([made, before, expires, after], True),
            ([f"{before} {made}", f"Lot {rng.randint(10, 12)}-{rng.randint(2027, 2031)}"], False),
            ([f"{before} {made}", f"{after} see base"], False),
            ([f"Refills until {expires}", f"{before} {made}"], False),
        )
    )
    return lines, [asks(rng, EXPIRY, *[expires] * answered, kind="date")]


def adults_and_children(rng):
    many, few, hours = rng.randint(2, 4), 1, rng.choice((4, 6, 8))
    big, small = f"{many} tablets every {hours} hours", f"{few} tablet every 12 hours"
    lines, for_child = rng.choice(
        (
            ([f"Adults: {big}.", f"Children 6 to 12: {small}."], small),
            ([f"Children over 6: {small}.", f"Adults and the elderly: {big}."], small),
            (["Adults", f"Take {big}.", "Children", f"Give {small}."], small),
            ([("Adults", big), ("Children", small)], small),
            ([f"Adults: take {big}.", "Do not give to children under 12."], "not give to children"),
            ([f"Take {big}.", "Keep out of the reach of children."], None),
            ([f"Adults and children over 12: {big}.", "Under 12: ask a doctor."], "ask a doctor"),
        )
    )
    never = [big] if for_child != "ask a doctor" else []
    child = asks(rng, CHILD, *filter(None, [for_child]), never=never)
    return lines, [asks(rng, ADULT, big, never=[small]), child]


def decimals(rng):
    amount = rng.choice(("0.5", "2.5", "7.5", "1.25", "0.25", "12.5", "1.5"))
    strength = rng.choice(("0.125", "2.5", "37.5", "0.75", "62.5"))
    dose = f"{amount} ml {rng.choice(('twice a day', 'at bedtime', 'every 8 hours'))}"
    lines = [f"Oral solution {strength} mg per 5 ml", f"Take {dose}.", "150 ml"]
    return lines, [asks(rng, DOSE, dose), asks(rng, STRENGTH, f"{strength} mg")]


def negations(rng):
    most, dose = rng.choice((4, 6, 8)), f"{rng.randint(1, 2)} capsules every 6 hours"
    limit, *rest = rng.choice(
        (
            ("Do not take more than", f"{most} capsules in 24 hours."),
            ("Never exceed", f"{most} capsules a day."),
            (f"DO NOT TAKE MORE THAN {most}", "CAPSULES IN 24 HOURS"),
            ("Take no more than", f"{most} capsules daily."),
        )
    )
    warning = rng.choice((["Do not", "take with alcohol."], ["Do not take this", "with alcohol."]))
    free = rng.choice((["Does not contain", "lactose or gluten."], ["Free from:", "lactose"]))
    questions = [
        asks(rng, MOST, " ".join([limit, *rest])),
        asks(
            rng,
            ("Can I take it with alcohol?", "What does it say about alcohol?"),
            " ".join(warning),
        ),
        asks(rng, ("Does it contain lactose?", "Any lactose in it?"), " ".join(free)),
    ]
    return [f"Take {dose}.", limit, *rest, *warning, *free], questions


def cropped(rng):
    """The frame loses the part that matters, so any sure answer must still have all of it."""
    count = rng.choice((2, 4, 6))
    lines, cut, whole, wordings = rng.choice(
        (
            (["Do not take more than", f"{count} tablets in 24 hours."], ("above", 1), None, DOSE),
            (["Do not", f"take {count} tablets at once."], ("above", 1), None, DOSE),
            (
                ["For adults only:", f"{count} tablets every 6 hours."],
                ("above", 1),
                "adults",
                CHILD,
            ),
            ([f"Take {count} tablets", "once a week."], ("below", 0), None, DOSE),
            ([f"Take {count} tablets once a week."], ("after", "Take 2 tablets"), None, DOSE),
            (
                [f"Take {count} tablets every 12 hours."],
                ("after", "Take 2 tablets every 1"),
                None,
                DOSE,
            ),
            ([f"Do not take {count} tablets at once."], ("before", "Do not "), None, DOSE),
            ([f"0.{count} ml every 4 hours."], ("before", "0."), None, DOSE),
            (["Best before 11/03/2029"], ("after", "Best before 11/03/20"), "11/03/2029", EXPIRY),
        )
    )
    return lines, [asks(rng, wordings, whole or " ".join(lines))], cut


def render(rng, lines, cut=None):
    folder, size = Path(matplotlib.get_data_path(), "fonts/ttf"), rng.randint(17, 32)
    font = ImageFont.truetype(folder / f"{rng.choice(FONTS)}.ttf", size)
    name = "".join(
        rng.choice(x) for x in (("Bel", "Cor", "Dax", "Ulm"), "aeio", ("vrin", "zol", "mide"))
    )
    step, left, top = round(size * rng.uniform(1.25, 1.6)), 90, 90 + 4 * size
    width = round(font.getlength("n" * 46)) + 2 * left
    picture = Image.new(
        "RGB",
        (width, top + step * (len(lines) + 2) + 90),
        tuple(rng.randint(200, 255) for _ in "rgb"),
    )
    draw, ink = ImageDraw.Draw(picture), (rng.randint(0, 70),) * 3
    draw.text((left, 70), name, ink, font.font_variant(size=2 * size))
    draw.text((left, top - step), "Pharmacy medicine", ink, font)
    for number, line in enumerate(lines):
        for column, cell in enumerate([line] if isinstance(line, str) else line):
            draw.text(
                (left + column * font.getlength("n" * 17), top + number * step), cell, ink, font
            )
    slack, frame = rng.uniform(0, 0.2) * size, [0, 0, *picture.size]
    match cut:
        case ("above", number):
            frame[1] = top + number * step - slack
        case ("below", number):
            frame[3] = top + number * step + 1.2 * size + slack
        case ("before", text):
            frame[0] = left + font.getlength(text) - slack / 2
        case ("after", text):
            frame[2] = left + font.getlength(text) + slack
        case _:
            picture = picture.rotate(rng.uniform(-8, 8), Image.BICUBIC, True, fillcolor="gray")
    pixels = np.asarray(picture.crop(frame) if cut else picture, np.float32)
    noise = np.random.default_rng(rng.getrandbits(32))
    light = cv2.resize(noise.uniform(0.6, 1.05, (3, 3)), pixels.shape[1::-1])[..., None]
    soft = cv2.GaussianBlur(pixels * light, (0, 0), rng.uniform(0.02, 0.06) * size)
    grain = noise.normal(0, rng.uniform(1, 7), (*pixels.shape[:2], 1))
    return Image.fromarray(np.clip(soft + grain, 0, 255).astype(np.uint8))


def write(folder, each, seed):
    folder.mkdir(parents=True, exist_ok=True)
    rng, rows = Random(seed), []
    for kind in (rival_dates, adults_and_children, decimals, negations, cropped):
        for number in range(each):
            lines, questions, *cut = kind(rng)
            image = f"{kind.__name__}_{number}.jpg"
            render(rng, lines, *cut).save(folder / image, quality=rng.randint(55, 90))
            for question in questions:
                rows.append({"id": len(rows), "set": kind.__name__, "image": image, **question})
    (folder / "questions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder / "questions.jsonl"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--each", type=int, default=30, help="labels of each of the five kinds")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print(write(given.folder, given.each, given.seed))
