"""How often one photo of a product names another of it: python -m bench.belongings LABELS.jsonl

Each row has `image` and `product`. Every photo is remembered in turn, and tried against the rest.
"""

import argparse
from collections import Counter
from itertools import permutations
from pathlib import Path

from model.answering.belongings.matching import recognised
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
    parser.add_argument(
        "--photos", type=int, nargs=2, default=(0, 5), help="which, of each product"
    )
    given = parser.parse_args()
    hub.quieten_libraries()
    models, seen, views = Models(ModelChoice(), print), Counter(), []
    for _, row in json_rows(given.labels):
        seen[name := row.get("product")] += 1
        if name and seen[name] - 1 in range(*given.photos):
            scene = read_scene(models, load_picture(given.labels.parent / row["image"]))
            views.append(
                (name, models.memory.view_of(Page(scene, models.intents), never_cancelled))
            )
    counts = Counter()
    for (name, stored), (other, view) in permutations(views, 2):
        found = recognised([stored.kept_as(name)], view)
        counts[name == other, "not named" if not found else "sure" if found[1] else "hedged"] += 1
    print(f"{len(views)} photos.")
    for (same, outcome), count in sorted(counts.items()):
        print(f"{'The same' if same else 'Another'} product, {outcome}: {count}")


if __name__ == "__main__":
    main()
