"""Renders labels on which a wrong answer does harm: python -m bench.harms FOLDER

It draws the cases of harms.toml, and writes questions.jsonl. The labels and answers are
model-written. Every brand is invented, and no label is medical advice.
"""

import argparse
import json
import tomllib
from itertools import accumulate, product, zip_longest
from pathlib import Path
from random import Random

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from tests.support.documents import pdf

CASES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
FONTS = ("DejaVuSans", "DejaVuSerif", "DejaVuSansMono", "DejaVuSans-Bold", "STIXGeneral")
MARGIN = 60


def wordings(phrases):
    """Opens each "@name", and adds every other spelling of each phrase."""
    lists = (CASES["wordings"][x[1:]] if x.startswith("@") else [x] for x in phrases)
    return [
        " ".join(words)
        for listed in lists
        for phrase in listed
        for words in product(*([x, *CASES["spellings"].get(x, ())] for x in phrase.split()))
    ]


def pack(rng, lines, font):
    """Also gives each line with its font, and the height of its middle."""
    size, ink = font.size, (rng.randint(0, 60),) * 3
    title, step = font.font_variant(size=round(1.3 * size)), round(rng.uniform(1.45, 1.7) * size)
    columns = zip_longest(*(x.split(" | ") for x in lines if " | " in x), fillvalue="")
    edges = [0, *accumulate(max(map(font.getlength, cells)) + 1.6 * size for cells in columns)]
    plain = [font.getlength(line) for line in lines if " | " not in line]
    width = round(max(title.getlength(lines[0]), edges[-1], *plain)) + 2 * size
    paper = tuple(rng.randint(220, 255) for _ in "rgb")
    picture = Image.new("RGB", (width, step * len(lines) + 2 * size), paper)
    draw, ruled, placed = ImageDraw.Draw(picture), rng.random() < 0.6, []
    for number, line in enumerate(lines):
        middle, face = size + (number + 0.5) * step, font if number else title
        for cell, left, right in zip(line.split(" | "), edges, [*edges[1:], 0], strict=False):
            draw.text((size + left, middle), cell, ink, face, "lm")
            if ruled and " | " in line:
                box = left + size / 2, middle - step / 2, right + size / 2, middle + step / 2
                draw.rectangle(box, outline=ink)
        placed.append((line, face, middle))
    return picture, placed


def find(placed, text, size):
    """Where some print of the first pack starts and ends, and the height of its middle."""
    line, face, middle = next(entry for entry in placed if text in entry[0])
    left = MARGIN + size + face.getlength(line[: line.index(text)])
    return left, left + face.getlength(text), MARGIN + middle


def photograph(rng, label, parts):
    folder, size = Path(matplotlib.get_data_path(), "fonts/ttf"), rng.randint(24, 34)
    font = ImageFont.truetype(folder / f"{rng.choice(FONTS)}.ttf", size)
    packs, table = [pack(rng, x, font) for x in parts], tuple(rng.randint(60, 150) for _ in "rgb")
    along = int(label.get("layout") == "stacked")
    starts = list(accumulate((x.size[along] + MARGIN for x, _ in packs), initial=MARGIN))
    across = max(x.size[1 - along] for x, _ in packs) + 2 * MARGIN
    picture = Image.new("RGB", (across, starts[-1]) if along else (starts[-1], across), table)
    for (face, _), start in zip(packs, starts, strict=False):
        picture.paste(face, (MARGIN, start) if along else (start, MARGIN))
    if "finger" in label:
        left, right, middle = find(packs[0][1], label["finger"], size)
        box = left - 4, middle - 0.8 * size, right + size, picture.height + 4 * size
        ImageDraw.Draw(picture).rounded_rectangle(box, size, (196, 142, 112))
    if "cut" in label:
        side, text = label["cut"]
        left, _, middle = find(packs[0][1], text, size)
        frame = {"left": 0, "top": 0, "right": picture.width, "bottom": picture.height}
        frame[side] = {"left": left - 3, "right": left + 2, "bottom": middle - 0.1 * size}[side]
        picture = picture.crop(tuple(frame.values()))
    if rng.random() < 0.5:
        return picture
    if "cut" not in label:
        picture = picture.rotate(rng.uniform(-5, 5), Image.BICUBIC, True, fillcolor=table)
    soft = np.asarray(picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.5, 1.1))))
    grain = np.random.default_rng(rng.getrandbits(32)).normal(0, 5, (*soft.shape[:2], 1))
    return Image.fromarray(np.clip(soft + grain, 0, 255).astype(np.uint8))


def marking(ask):
    wanted = [{"kind": "words", "any_of": wordings(part)} for part in ask.get("wanted", ())]
    return {"max_words": 80, **ask, "wanted": wanted, "never": wordings(ask.get("never", ()))}


def write(folder, seed):
    folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for kind in ("dose", "allergen", "verdict"):
        for number, label in enumerate(CASES[kind]):
            name, paged = f"{kind}_{number}", label.get("layout") == "pages"
            image = f"{name}.pdf" if paged else f"{name}.jpg"
            parts = [part.splitlines() for part in label["text"].split("---\n")]
            if paged:
                pdf(folder / image, [[(title, 18), *rest] for title, *rest in parts])
            else:
                photograph(Random(f"{seed} {name}"), label, parts).save(folder / image, quality=88)
            for count, ask in enumerate(label["ask"]):
                rows.append({"id": f"{name}_{count}", "set": kind, "image": image, **marking(ask)})
    (folder / "questions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder / "questions.jsonl"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print(write(given.folder, given.seed))
