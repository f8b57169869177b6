"""`python -m train.build`: prepares the papers' data sets. See docs/papers.md."""

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from model.captioner.config import Config
from model.core.catalogue import DEVICES, ModelChoice
from model.core.errors import InputError
from model.runtime import hub
from train.core.caption_words import one_line
from train.core.command import (
    Parser,
    at_least,
    cache_folder,
    check_writable,
    exit_status,
    locked,
    report,
)
from train.data.prepared.dataset import DataSet, begun

if TYPE_CHECKING:
    from model.answering.models import Models

Given = argparse.Namespace
T5 = "google/flan-t5-base"


def _parse(arguments: Sequence[str]) -> Given:
    parser = Parser("python -m train.build", description="Prepares the papers' data sets.")
    commands = parser.add_subparsers(dest="name", required=True, metavar="COMMAND")

    def command(name: str, work: Callable[[Given], None], summary: str) -> Callable[..., Any]:
        one = commands.add_parser(name, help=summary, description=summary)
        one.set_defaults(work=work)
        return one.add_argument

    def preparing(name: str, work: Callable[[Given], None], summary: str) -> Callable[..., Any]:
        add = command(name, work, summary)
        add("--out", type=Path, required=True, metavar="DIR")
        add("--shard-size", type=at_least(1), default=128, help="pictures in a shard")
        add("--epochs", type=at_least(1), default=10, help="for the initial captioner")
        add("--device", choices=DEVICES, default="auto")
        add("--json", action="store_true", help="print the statistics as JSON")
        return add

    for name, title in (("textcaps", "TextCaps"), ("vizwiz", "VizWiz-Captions")):
        add = preparing(name, _published, f"Download and prepare {title}.")
        add("--source", metavar="URL_OR_DIR", help="a mirror, or a folder of the official files")
        add("--t5", default=T5, metavar="MODEL", help="writes the questions: a hub id or a folder")
    add = preparing("rendered", _rendered, "Make a stand-in from rendered scenes and photos.")
    add("--scenes", type=at_least(20), default=10_000)
    add("--painted", type=at_least(0), default=100, help="pictures that OCR's noise is measured on")
    add("--photos", type=Path, action="append", default=[], metavar="DIR", help="labelled photos")
    add("--cache", type=Path, default=cache_folder("scenes"), metavar="DIR")
    add = command("statistics", _statistics, "Print a prepared data set's Table 1.")
    add("data", type=Path, metavar="DIR")
    add("--json", action="store_true")
    add = command("prune", _prune, "Print a caption's pseudo initial caption.")
    add("caption", metavar="CAPTION")
    add("--ocr", nargs="*", action="extend", default=[], metavar="WORD", help="what OCR read")
    add = command("text", _text, "Run the text stages on captions, with no pictures.")
    add("captions", type=Path, metavar="FILE", help="JSON lines of image, captions and perhaps ocr")
    add("--t5", default=T5, metavar="MODEL", help="writes the questions: a hub id or a folder")
    add("--device", choices=DEVICES, default="auto")
    command("models", _fetch_models, "Download spaCy's pipeline, T5 and BERT ahead of their use.")
    return parser.parse_args(arguments)


def _models(given: Given) -> "Models":
    from model.runtime.device_choice import choose_device
    from train.core.perception import perception_models

    return perception_models(ModelChoice(device=choose_device(given.device)), report)


def _recipe(given: Given, *flags: str) -> dict[str, Any]:
    return {name: getattr(given, name) for name in ("name", "shard_size", "epochs", *flags)}


def _fetch_models(_: Given) -> None:
    from train.data.papers.parsing import parser

    parser()
    for name in (T5, Config.text_model, Config.language_model):
        hub.ensure(name)


def _prune(given: Given) -> None:
    caption = one_line(given.caption)
    if not caption:
        raise InputError("the caption is empty")
    from train.data.papers.parsing import parser
    from train.data.papers.pruning import prune
    from train.data.papers.scene_text import scene_text

    doc = parser()(caption)
    print(prune(doc, scene_text(doc, given.ocr)))


def _text(given: Given) -> None:
    from train.data.papers.caption_files import read_captioned

    captioned = read_captioned(given.captions, report)
    from model.runtime.device_choice import choose_device
    from train.data.papers.text_stages import TextStages

    stages = TextStages(given.t5, choose_device(given.device))
    for start in tqdm(range(0, len(captioned), 500), "Captions, in 500s"):
        for row in stages.rows(captioned[start : start + 500]):
            names = ("image", "caption", "pseudo", "questions", "answers")
            print(json.dumps({name: getattr(row, name) for name in names}), flush=True)


def _published(given: Given) -> None:
    from train.data.papers.sources import PUBLICATIONS, obtain, splits

    source, recipe = PUBLICATIONS[given.name], _recipe(given, "t5")
    with locked(given.out):
        data = begun(given.out, recipe)  # before gigabytes are fetched for nothing
        if data and data.digest and all(shard.is_whole for shard in data.shards()):
            return _show(data, given.json)
        files = obtain(source, given.source or source.home, given.out / "downloads")
        items = splits(source, files, report)
        from train.data.papers.photographed import contents
        from train.data.papers.preparing import prepare
        from train.data.papers.text_stages import TextStages
        from train.fitting.initial_captioner import finish

        models = _models(given)
        shard = partial(contents, models, TextStages(given.t5, models.device), report)
        data = prepare(given.out, recipe, models, items, shard)
        _show(finish(data, models.device), given.json)


def _rendered(given: Given) -> None:
    from train.data.fields.photos import collect

    found = collect(given.photos, report)
    check_writable(given.cache)
    from train.core.scene_cache import SceneCache
    from train.data.papers.preparing import prepare
    from train.data.papers.stand_in import StandIn
    from train.fitting.initial_captioner import finish

    with locked(given.out):
        models = _models(given)
        maker = StandIn(models, SceneCache(given.cache, models), given.painted, report)
        recipe = _recipe(given, "scenes", "painted") | {"photos": found.digest}
        items = maker.items(given.scenes, found.photos)
        data = prepare(given.out, recipe, models, items, maker.contents)
        _show(finish(data, models.device), given.json)


def _statistics(given: Given) -> None:
    _show(DataSet.open(given.data), given.json)


def _show(data: DataSet, as_json: bool) -> None:
    from train.scoring.statistics import as_table

    print(json.dumps(data.statistics) if as_json else as_table(data.statistics))


def main(arguments: Sequence[str]) -> int:
    def work() -> None:
        given = _parse(arguments)
        given.work(given)

    return exit_status("train.build", work)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
