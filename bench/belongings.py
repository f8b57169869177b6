"""How often one photo of a product names another of it: python -m bench.belongings LABELS.jsonl

Each row has `image`, `brand` and `product`. Every photo is remembered in turn, and tried against
all the rest. With `--brands`, only photos of those are used.
"""

import argparse
from collections import Counter
from itertools import permutations
from pathlib import Path

from model.answering.belongings.matching import recognised
from model.answering.belongings.view import View
from model.answering.models import Models
from model.answering.text.page import Page
from model.core.catalogue import ModelChoice
from model.core.errors import never_cancelled
from model.core.files import json_rows
from model.core.pictures import load_picture
from model.perception.perceiver import read_scene
from model.runtime import hub


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--brands", nargs="+")
    given = parser.parse_args()
    hub.quieten_libraries()
    models, photos = Models(ModelChoice(), print), []
    for _, row in json_rows(given.labels):
        if row.get("product") and row["brand"] in (given.brands or [row["brand"]]):
            scene = read_scene(models, load_picture(given.labels.parent / row["image"]))
            view = View(models, Page(scene, models.intents), never_cancelled)
            photos.append((row, view, view.kept_as(row["product"])))
    counts = {kind: Counter() for kind in ("The same product", "Its maker's", "Another maker's")}
    for (first, _, stored), (second, view, _) in permutations(photos, 2):
        kind = sum(first[key] != second[key] for key in ("product", "brand"))
        found = recognised([stored], view)
        list(counts.values())[kind][found and ("sure" if found[1] else "hedged")] += 1
    print(f"{len(photos)} photos.")
    for kind, count in counts.items():
        sure, hedged = count["sure"], count["hedged"]
        print(f"{kind}: of {count.total()} pairs, {sure} named as sure and {hedged} with a hedge.")


if __name__ == "__main__":
    main()
